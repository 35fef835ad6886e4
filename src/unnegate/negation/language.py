"""Telling text that is clearly not English, where "no" and "dont" are other words.

Only plain evidence counts, since a fragment such as "no pico de gallo" has no English grammar.
"""

import re

from unnegate.negation.inflection import is_common_word
from unnegate.negation.words import word_set

_ENGLISH = re.compile(
    r"\b(?:the|and|with|without|that|this|are|were|have|been|from|you|they|not|any|it|or)\b",
    re.IGNORECASE,
)
_GERMAN = word_set("""
    der das und ist nicht ein eine einer einen ich sie wir sind auf für dem zum zur auch aus
    wird haben sich kein keine nach bei groß große macht kennt gibt geht kann muss sehr oder
    aber wenn noch nur über durch ihre seine einem waren wurde viele hilfe hilft menschen leiden""")
#: With frequent words of Spanish, Portuguese, Catalan, Italian, French, Dutch, the Nordic
#: languages, Polish, Czech, Finnish, Romanian, Turkish, Indonesian and Japanese in Latin letters.
_SURE = _GERMAN | word_set("""
    que qué una uno unos unas los las por pero como cómo está están estoy estás esta este esto eso
    ese esa tengo tiene tienen tenemos tienes puedo puede podemos pueden quiero quiere gusta muy
    más también porque cuando donde dónde nada nadie nunca ella ellos nosotros usted sé sabe había
    fue será hace ahora aquí todo todos entiendo hablo habla funciona gracias creo importa sirve
    necesito llegó recomiendo ningún ninguna sus mucho hoy bien problema
    puedes quieres
    ela ele eles elas não uma você vocês são foi estão estou muito mais também isso isto meu minha
    seu sua pelo pela nas fica tenho ontem hoje nós já vou moro mora ao aos tem quando
    els amb aquest aquesta però això molt
    che sono gli della delle degli nel nella questo questa anche più perché molto siamo grazie
    detto ancora sempre
    les des une sont dans avec nous vous elle ils elles qui cette ces mais très être été je
    pas sur leur où suis fait parle avez besoin
    von het een niet zijn voor ook maar wij deze och att är inte jag det ikke jeg som på til
    nie się jest że ale jak jsem není ei että mutta niin minä și este pentru bir için değil çok
    yang tidak dengan untuk saya desu watashi kore""")
#: These also stand in English names of dishes and places, or as abbreviations.
_WEAK = word_set("""
    de del el la le lo en es un y al con sin se su te mi tu yo ya hay son ha da dos das em na um
    eu é e o os com para di il si per è ma et du au ce ne à die den mit im zu ik van er og wa ga
    ni wo nos est med""")
#: English words that other languages have too.
_SHARED = word_set("no non sans dont a i me he do as so in an on is was will come has")
_ENDINGS = ("ção", "ções", "ción", "ciones", "zione", "mente", "idad", "idade", "amos", "aron")
_LETTERS = re.compile(r"[^\W\d_]+")
_SAMPLE = 2000


def is_foreign(text: str, among_foreign: bool = False) -> bool:
    """Tell whether a text is clearly in another language. A long one is judged by its start.

    ``among_foreign`` says that its neighbours are, so that it needs some English to count.
    """
    text = text[:_SAMPLE]
    # "Not" is the German for "need". With a capital, "der" belongs to a name: "Not Der Spiegel".
    if "Not" in text and _GERMAN.intersection(_LETTERS.findall(text[0].lower() + text[1:])):
        text = re.sub(r"\bNot\b", "", text)
    grammar = 0
    for grammar, word in enumerate(_ENGLISH.finditer(text), 1):
        if grammar * 60 > len(text) or (grammar > 2 and grammar * 60 > word.end()):
            return False
    words = [word for word in _LETTERS.findall(text.lower()) if word not in _SHARED]
    # Other scripts, some of which put no space between words.
    sure = sum(
        word in _SURE or word.endswith(_ENDINGS) or (word[0] > "\u036f" and len(word) > 1)
        for word in words
    )
    weak = sum(word in _WEAK or not word.isascii() for word in words if word not in _SURE)
    opens = len(words) > 3 and words[0] in _WEAK  # "O gato dorme no sofá"
    if not ((sure and len("".join(words)) > 3) or weak > 2 or opens or among_foreign):
        return False
    english = sum(is_common_word(word) for word in words if word not in _SURE and word not in _WEAK)
    english += 2 * grammar
    if not english:
        return True
    return sure + weak > max(1, english) and 2 * english < len(words)
