import json
import pickle
import subprocess
import sys

import pytest
import spacy
from spacy.tokens import Doc, DocBin, Span

from unnegate.component import register_extensions
from unnegate.errors import InputError, ModelError
from unnegate.models.parser import fetch_parser, load_parser

TEXT = "She has a cough. The scan shows no fracture, and it doesn’t\nneed repeating."


@pytest.fixture(scope="module")
def pipeline():
    nlp = load_parser()
    nlp.add_pipe("unnegate")
    return nlp


def test_it_is_found_with_no_import():
    program = (
        f"import spacy; nlp = spacy.load({str(fetch_parser())!r}); nlp.add_pipe('unnegate');"
        "print(nlp('It did not rain.')._.negations[0].counterpart)"
    )
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "It rained.\n"


def test_it_agrees_with_analyze(pipeline, analyze):
    assert pipeline(TEXT)._.negations == list(analyze(TEXT))
    assert pipeline("")._.negations == []


def test_tokens_and_spans_know_their_cue(pipeline):
    doc = pipeline(TEXT)
    cues = {t.text: t._.negation_cue and t._.negation_cue.text for t in doc}
    assert (cues["cough"], cues["fracture"], cues["repeating"]) == (None, "no", "n’t")
    assert [token._.negated for token in doc] == [bool(token._.negations) for token in doc]
    chunks = {chunk.text: chunk._.negated for chunk in doc.noun_chunks}
    assert (chunks["a cough"], chunks["no fracture"]) == (False, True)
    assert not doc[0:0]._.negated


def test_tokens_and_spans_know_that_they_are_denied(pipeline):
    doc = pipeline("The hotel has no pool. It offers non-dairy milk without sugar.")
    assert [token.text for token in doc if token._.denied] == ["pool", "dairy", "sugar"]
    assert [chunk.text for chunk in doc.noun_chunks if chunk._.denied] == ["no pool", "sugar"]
    assert not doc[0:0]._.denied


def test_cues_and_forms_are_settings_that_survive_the_disk(tmp_path):
    nlp = load_parser()
    cues = {"ohne": "forward", "w/o": False}
    nlp.add_pipe("unnegate", config={"cues": cues, "forms": ["lexical"]})
    nlp.to_disk(tmp_path)
    doc = spacy.load(tmp_path)("No milk. Tea ohne sugar. Tea w/o lemon.")
    assert [token.text for token in doc if token._.denied] == ["sugar"]


def test_to_json(pipeline):
    doc = pipeline(TEXT)
    written = json.loads(json.dumps(doc.to_json(underscore=["negations"])))
    assert written["_"]["negations"] == [each.to_dict() for each in doc._.negations]
    assert Doc(pipeline.vocab).from_json(written)._.negations[0].denied == ((35, 43),)
    assert pickle.loads(pickle.dumps(doc._.negations)) == doc._.negations


def test_another_components_extension_stays(pipeline):
    Span.set_extension("negated", default="theirs", force=True)
    try:
        with pytest.warns(UserWarning, match=r"Span\._\.negated belongs to another"):
            register_extensions()
        doc = pipeline("No rash.")
        assert (doc[1:2]._.negated, doc[1]._.negated, doc[1:2]._.denied) == ("theirs", True, True)
    finally:
        Span.remove_extension("negated")
        register_extensions()


def test_a_doc_of_version_1_gains_what_is_denied_and_keeps_its_answers(pipeline):
    doc = pipeline("No rash.")
    stored = doc.user_data["unnegate"]
    [old] = stored["negations"]
    del old["denied"], old["form"]
    old["interpretations"], stored["version"] = [{"text": "Clear skin."}], 1
    assert doc[1]._.denied
    assert doc._.negations[0].interpretations[0].text == "Clear skin."


def test_the_narrowest_negation_comes_first(pipeline):
    doc = pipeline("I do not think that he has no money.")
    assert (len(doc[-2]._.negations), doc[-2]._.negation_cue.text) == (2, "no")


def test_merged_tokens_hide_no_cue(nlp, pipeline, analyze):
    doc = nlp.create_pipe("merge_noun_chunks")(nlp("The scan shows no fracture."))
    assert pipeline.get_pipe("unnegate")(doc)._.negations == list(analyze(doc.text))


def test_docs_survive_serialisation(pipeline):
    doc = pipeline(TEXT)
    packed = DocBin(docs=[doc], store_user_data=True).to_bytes()
    copies = [
        Doc(pipeline.vocab).from_bytes(doc.to_bytes()),
        *DocBin().from_bytes(packed).get_docs(pipeline.vocab),
        doc.copy(),
    ]
    assert [copy._.negations for copy in copies] == [doc._.negations] * 3
    assert [token._.negated for token in copies[1]] == [token._.negated for token in doc]


def test_a_doc_without_its_user_data_is_read_from_its_parse(pipeline):
    doc = pipeline("It rained. We did not go.")
    [bare] = DocBin(docs=[doc]).get_docs(pipeline.vocab)
    assert bare._.negations == doc._.negations
    [negation] = doc[3:].as_doc(copy_user_data=True)._.negations
    assert negation.cue == ((7, 10),)


def test_a_doc_from_a_newer_version_is_refused(pipeline):
    doc = pipeline(TEXT)
    doc.user_data["unnegate"]["version"] += 1
    with pytest.raises(InputError, match="newer"):
        _ = doc._.negations


def test_two_processes(pipeline):
    texts = [TEXT, "All is well.", "Nobody came."] * 2
    docs = pipeline.pipe(texts, n_process=2, batch_size=2)
    assert [doc._.negations for doc in docs] == [pipeline(text)._.negations for text in texts]


def test_the_pipeline_survives_pickle_and_disk(pipeline, tmp_path):
    expected = pipeline(TEXT)._.negations
    pipeline.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(pipeline))):
        assert copy(TEXT)._.negations == expected


def test_no_parser_is_a_clear_error(pipeline):
    blank = spacy.blank("en")
    blank.add_pipe("unnegate")
    with pytest.raises(ModelError, match="tagger and parser"):
        blank("It is not so.")
    with pipeline.select_pipes(disable="parser"), pytest.raises(ModelError, match="parser"):
        pipeline("It is not so.")


def test_a_bad_setting_is_refused_at_once():
    with pytest.raises(InputError, match="confidence"):
        spacy.blank("en").add_pipe("unnegate", config={"min_confidence": 2.0})


def test_interpretations_are_a_setting_that_survives_a_fork(pipeline):
    texts = ["The seller didn't ship the right parts.", "All is well."]
    nlp = load_parser()
    nlp.add_pipe("unnegate", config={"interpret": True, "min_confidence": 0.0})
    for processes in (1, 2):  # the workers start from a process that has loaded the generator
        negated, plain = nlp.pipe(texts, n_process=processes)
        assert negated._.negations[0].interpretations[0].text.startswith("The seller ")
        assert plain._.negations == []
    assert pipeline(texts[0])._.negations[0].interpretations == ()
    [lexical] = nlp("Tea without milk.")._.negations
    assert (lexical.interpretations, "form 'word'" in lexical.abstained) == ((), True)


def test_the_list_below_a_heading_is_denied(pipeline):
    doc = pipeline("Not included:\n- no refunds\n- towels\n- linen\n\nSoap is free.")
    assert [token.text for token in doc if token._.denied] == ["refunds", "towels", "linen"]


def test_negations_come_back_from_json():
    nlp = load_parser()
    nlp.add_pipe("unnegate", config={"cues": {"86ed": "backward"}})
    doc = nlp("Soup is 86ed. It is <i>not</i> hot.")
    back = Doc(nlp.vocab).from_json(json.loads(json.dumps(doc.to_json(underscore=["negations"]))))
    assert back._.negations == doc._.negations
    assert [token.text for token in back if token._.denied] == ["Soup", "hot"]
