"""Where one name ends and the next begins in a search query, which has no marks to show it."""

from __future__ import annotations

from typing import TYPE_CHECKING

from unnegate.negation.denial import vocabulary as v
from unnegate.negation.inflection import word_classes
from unnegate.negation.words import word_set

if TYPE_CHECKING:
    from unnegate.negation.denial.phrases import Words

#: These end what is denied, and the thing sought follows: "no fee | bank account".
_TERMS = word_set("""
    fee fees deposit contract commission subscription experience degree cosigner prescription
    equipment layover stopover smoking bake churn knead sew kill credit_check background_check
    down_payment medical_exam added_sugar added_salt money_down closing_cost closing_costs essay
    hoa""")
#: So do these, straight after a "no" that opens the query: "no drill | curtain rod".
_OPENING_TERMS = word_set("""
    show pull drill iron tie code dig cook boil chill roll rise heat mess slip spill snore rinse
    touch chew tear mow sand prep wire logo sugar carb carbs calorie salt sodium fat egg flour yeast
    meat dairy gluten butter caffeine interest dye scrub damage""")
#: Nouns that complete the word before them, whatever it is: "no smoking history", "no egg wash".
_HEADS = v.CHANGES | word_set("""
    history status fee fees charge charges cost costs payment payments refund waiver renewal
    requirement requirements failure failures malfunction problem problems issue issues sign signs
    drugs medication medications substitute substitutes replacer whites yolk yolks wash powder
    products allergy allergies deficiency intake content source pump shield violations bit bits
    screen id response control controls water""")
#: These only say where or in what form to look: "no credit check | chicago".
_PLACES = word_set("""
    recipe recipes ideas online reddit youtube amazon ebay etsy walmart costco ikea argos netflix
    usa uk canada australia india ireland europe germany france spain italy japan mexico singapore
    alabama alaska arizona arkansas california colorado connecticut florida georgia hawaii idaho
    illinois indiana iowa kansas kentucky louisiana maine maryland massachusetts michigan minnesota
    mississippi missouri montana nebraska nevada ohio oklahoma oregon pennsylvania tennessee texas
    utah vermont virginia washington wisconsin wyoming ontario alberta nyc ny nj tx fl san los las
    atlanta austin baltimore boston brooklyn charlotte chicago cleveland columbus dallas denver
    detroit houston indianapolis manhattan memphis miami milwaukee minneapolis nashville orlando
    philadelphia phoenix pittsburgh portland sacramento seattle tampa tucson vegas toronto montreal
    vancouver calgary ottawa london manchester birmingham leeds liverpool bristol glasgow edinburgh
    dublin paris berlin munich madrid barcelona rome lisbon amsterdam vienna prague sydney melbourne
    brisbane perth auckland tokyo dubai delhi mumbai bangalore bangkok caribbean downtown""")
_OPEN_A_PLACE = word_set("san los las north south east west")
#: These sort the things found, by size, colour, user or kind: "jeans without stretch | women".
_FACETS = word_set("""
    small medium_size large big tall short long wide narrow slim low high queen twin mini compact
    petite xl xxl black white grey gray red blue green pink purple yellow brown beige navy men women
    mens womens kids boys girls baby toddler toddlers teens adult adults seniors beginner beginners
    vegan vegetarian keto paleo halal kosher organic healthy homemade simple slow instant crockpot
    waterproof wireless cordless portable rechargeable unlocked refurbished automatic electric
    stainless cheap affordable budget best top_load top_rated luxury modern vintage android iphone
    ios mac pc ps5 xbox ipad king_size quick empty minimalist offline senior linux dry_skin
    dark_skin same_day""")
#: Adjectives that take the noun before them: "no fire resistant door".
_BINDING = word_set("""
    resistant proof soluble friendly related based safe ready rich heavy tight specific dependent
    compatible powered operated like""")
#: After a number, these make a size that is asked for: "no touchscreen | 15 inch".
_UNITS = word_set("""
    inch inches cm mm ft gb tb oz lb kg ml litre liter bed beds bedroom bedrooms bath seater pack
    car door person people star ingredient ingredients minute minutes day days""")
#: The dictionary has these as adjectives too, but in a query they name a thing.
_THINGS = v.UNWANTED | word_set("chicken leather cream cotton wool fish beef milk metal glass")


def narrows_search(words: Words, at: int) -> bool:
    """Tell whether a word after a denied one names the thing sought, or says which are wanted."""
    word, before = words[at], words[at - 1]
    if word in _HEADS or word in v.SITES or word in _BINDING:
        return False
    if before in _TERMS or f"{words[at - 2]}_{before}" in _TERMS:
        return True
    if at == 2 and words[0] in ("no", "zero") and before in _OPENING_TERMS:
        return True
    if word.isdigit():
        return words[at + 1] in _UNITS or (len(word) == 4 and word[:2] in ("19", "20"))
    if word in _PLACES:
        return not (words.is_modifier(at - 1) or before in _OPEN_A_PLACE)
    describes = words.is_modifier(at - 1) or "ADJ" in word_classes(before)
    if (describes and before not in _THINGS) or before in _FACETS:
        return False
    sorts = word in _FACETS or f"{word}_{words[at + 1]}" in _FACETS
    return sorts or word_classes(word) - {"ADV"} == {"ADJ"}
