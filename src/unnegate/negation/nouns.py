"""What "no" becomes before a noun: "a tyre", but "some water" and "some tickets"."""

from unnegate.negation.tree import Word
from unnegate.negation.words import word_set

#: Nouns that are mostly uncounted after "no".
_MASS = word_set("""
    access accommodation action activity advice aid air alcohol ammunition anger anxiety appeal
    approval armor armour art attention authority avail baggage beef beer blame bleeding blood
    bread business butter caffeine calcium capital carbon care cash chaos cheese chocolate
    clothing coal coffee comfort communication compassion compensation competition concern
    consent consideration contact content control cooperation corruption courage cover coverage
    cream credit crime criticism dairy damage danger data debris debt delay demand detail
    difficulty dirt discomfort discrimination discussion distress dna documentation doubt dust
    edema education effort electricity emotion emphasis employment energy enthusiasm equipment
    faith fat fault fear feedback fish flour food force freedom friction fruit fuel fun furniture
    gas glory gluten gold grass gravity grief ground growth guilt hair harm harmony hatred heat
    help hesitation homework honey hope humor humour hydrogen ice improvement income infection
    inflammation influence information infrastructure input interest internet iron jealousy
    jewellery jewelry joy juice jurisdiction justice knowledge labor labour land legislation
    leverage life light literature love luck luggage machinery mail mass material matter meat
    medication medicine mention mercy merit milk moisture momentum money movement music nausea
    news nitrogen noise notice oil opposition output oxygen pain paint paper participation pay
    payment peace permission personnel petrol pity plastic pleasure police pollution pork power
    precipitation preparation pressure pride privacy production progress proof property
    protection protein radiation rain recognition recourse regard relief remorse representation
    research respect rest revenue rice risk room rot rubbish rust salt sand satisfaction scope
    sense sex mold mould mildew damp corrosion
    shade shame shelter skill sleep smoke snow soap sodium soil soup space speech staff steam
    stock storage strength stress stuff success sugar sunlight supervision support sympathy
    talent tax tea technology time tobacco traction traffic transport transportation trash
    treatment trouble trust truth use value vegetation warmth waste water wealth weight wheat
    wifi wildlife wind wine wisdom wood work""")
_MASS_ENDINGS = ("ness", "ity", "ance", "ence", "ism", "ware", "ing", "ics", "dom")
#: Counted nouns with those endings.
_COUNTED = word_set("""
    ability allowance appearance audience being building ceiling chance city community conference
    consequence defence difference disability entity entrance facility fence identity instance
    king kingdom licence majority mechanism meeting offence opening opportunity organism painting
    possibility preference recording reference ring sentence sequence setting spring string thing
    university warning wedding wing witness""")


def noun_after(determiner: Word) -> Word:
    """Return the noun that a determiner opens the phrase of."""
    noun = determiner.next
    if determiner.head and determiner.head.i > noun.i and determiner.head.is_noun:
        return determiner.head
    while not noun.next.is_punct or noun.next.norm == "-":
        if not (noun.dep in ("amod", "compound", "advmod", "punct") or noun.next.norm == "-"):
            break
        noun = noun.next
    return noun


def is_counted_singular(noun: Word) -> bool:
    """Tell whether a noun needs "a"."""
    return noun.tag not in ("NNS", "NNPS") and is_counted(noun.norm)


def is_counted(noun: str) -> bool:
    """Tell the same from a noun's spelling alone."""
    if noun in _MASS or (noun.endswith("s") and not noun.endswith(("ss", "us", "is", "lens"))):
        return False
    return noun in _COUNTED or not noun.endswith(_MASS_ENDINGS)
