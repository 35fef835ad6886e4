"""The classes of words that bound what is denied."""

from unnegate.negation.verbs import AUXILIARIES
from unnegate.negation.words import word_set

FINITE = AUXILIARIES - word_set("need dare ai 's") | word_set("ca wo cannot")
BE = word_set("be been being am is are was were 's 're 'm")
SUBJECTS = word_set("i you he she it we they there")
INDEFINITE = word_set("a an any")
POSSESSIVE = word_set("my your his her its our their")
DEFINITE = POSSESSIVE | word_set("the this that these those both each")
OBJECTS = word_set("me him them us it")
#: Nothing past these is denied.
TURNS = word_set("""
    but though although however yet whereas while whilst because since so therefore thus hence
    unless until till if whether when whenever where which who whom whose why how what except
    excepting besides despite apart aside nevertheless nonetheless otherwise instead rather then
    only just plus please thanks due secondary given status s/p including versus vs""")
PREPOSITIONS = word_set("""
    in on at to for with w/ from by of about above across after against along among around as
    before behind below beneath beside between beyond during inside into near onto outside over per
    through throughout toward towards under underneath upon via within without w/o than like""")
#: The phrases that these open only date or place what is denied.
SETTING = word_set("after before during throughout despite upon as")
ADVERBS = word_set("""
    also still even ever always often again already quite very too really currently now today
    yesterday tonight tomorrow overnight here there anywhere anymore either whatsoever all yet
    otherwise since then once well far""")
#: Adverbs that go on with the phrase after them, and words in -ly that are no adverbs.
NOT_ADVERBS = word_set("""
    family belly jelly supply assembly anomaly fly butterfly lily ally rally reply apply italy july
    friendly elderly early daily weekly monthly yearly curly oily ugly smelly chilly costly""")

#: Plurals, and words like them, that modify a noun: "sales tax".
MODIFIERS = word_set("""
    sales sports kids arts goods news series species savings customs parts glasses jeans lens gas
    weapons drugs systems operations communications electronics diabetes herpes mens womens
    childrens ladies earnings admissions emissions materials""")

#: With these, "not" says that the subject is absent: "batteries are not included".
PRESENT = word_set("""
    included incl available provided supplied offered allowed permitted accepted present installed
    fitted required needed necessary wanted welcome seen visualized visualised visible identified
    detected noted observed evident apparent appreciated demonstrated found heard felt palpable
    palpated audible elicited reported shown suspected recorded encountered isolated indicated
    added served stocked exist exists""")
#: The same in two words: "the guards were not in place".
PRESENT_PHRASES = word_set("in_place in_stock in_evidence on_site on_file on_hand on_offer")
#: Subjects that stand for the list after a colon: "Items not included: ...".
ANNOUNCING = word_set("item items things services extras costs expenses features accessories")
#: With "the", these leave the subject standing: "the leak was not found".
SOUGHT = word_set("""
    found heard felt reported recorded isolated added served
    accepted noted shown installed fitted""")
#: With these, "no" denies the state and not the thing: "no windows are broken".
STATES = word_set("""
    broken damaged cracked missing loose harmed injured hurt leaking working blocked torn bent
    chipped stained scratched lost affected open locked worn rusted corroded clogged peeling
    sagging""")
#: Verbs whose object is what is denied: "does not have a pool".
HAVING = word_set("""
    have has had having include includes including contain contains containing show shows showing
    shown reveal reveals revealed demonstrate demonstrates demonstrated exhibit display feature
    offer provide want need require report reported endorse experience experienced experiencing
    notice noticed note see seen find found detect identify observe appreciate develop developed
    suggest indicate represent represents add allow permit accept carry""")
#: The same, with their prepositions.
HAVING_WITH = frozenset(
    tuple(pair.split("_"))
    for pair in word_set("""
        come_with comes_with equipped_with fitted_with supplied_with associated_with made_with
        accompanied_by complain_of complained_of complaining_of suffer_from consistent_with
        suggestive_of diagnostic_of indicative_of made_of made_from looking_for interested_in""")
)
#: Verbs whose object stands though they are negated: "did not fix the leak".
GRANTING = word_set("""
    fix fixed repair repaired mend replace replaced remove removed clean cleaned clear relieve
    relieved help helped improve improved ease cure treat treated resolve resolved stop stopped
    prevent reduce change changed alter affect affected worsen explain address addressed solve
    respond responded mind regret realise realize know forget hide inspect inspected test tested
    check checked touch damage block bother exclude excluded deny denied rule ruled tolerate
    controlled alleviated mention mentioned""")
#: After a comma, these open a clause that shares its subject: "denies fever, reports chills".
STATING = word_set("""
    reports endorses admits complains states notes describes feels continues remains takes comes
    ships runs sleeps fits looks needs c/o tolerating taking eating ambulating""")
#: Nouns too, but after a noun they are its verb: "a room without a view costs less".
MOSTLY_VERBS = word_set("""
    pay pays costs make makes get gets take takes came went looks runs comes causes means""")
BELIEVING = word_set("think believe suspect feel expect")
SEEMING = word_set("appear appears seem seems seemed thought felt believed known going likely")
#: What follows these and "of" is denied with them.
EVIDENCE = word_set("""
    evidence sign signs history hx h/o indication indications trace traces symptoms symptom findings
    finding complaints complaint episodes episode suggestion features report reports need""")
SUGGESTING = word_set("""
    suggest suggests suggesting suggestive indicate indicating indicative consistent concerning
    suspicious diagnostic support""")
#: These presuppose what they change: "no change in the rash".
CHANGES = word_set("""
    change changes increase decrease improvement worsening progression reduction relief difference
    growth resolution""")
TESTS = word_set("""
    test tests testing screen screening pcr culture cultures assay panel swab scan x-ray xray ct mri
    ultrasound biopsy workup work-up exam examination study studies stain stains serology results
    systems ekg ecg urinalysis imaging history evaluation""")
#: A finding is named by its site, so "fluid in the pelvis" is denied as a whole.
SITES = word_set("""
    abdomen pelvis chest thorax lung lungs lobe lobes liver spleen kidney kidneys bladder pancreas
    gallbladder colon rectum stomach esophagus duodenum ileum cecum bowel brain skull spine heart
    ventricle atrium aorta artery arteries vein veins neck shoulder shoulders arm arms elbow wrist
    hip hips femur tibia humerus knee knees ankle ankles leg legs calf calves thigh extremity
    extremities breast breasts axilla groin flank quadrant throat ear ears eye eyes skin stool
    stools urine sputum mediastinum uterus ovary prostate thyroid jaw vision hearing sleep appetite
    habits speech swallowing breathing urination exertion palpation mentation sensation gait""")
#: A list that opens with one of these goes on to its end: "no cough, runny nose, congestion".
SYMPTOMS = word_set("""
    pain pains ache aches fever fevers chills sweats cough nausea vomiting diarrhea diarrhoea
    constipation headache headaches dizziness weakness numbness tingling fatigue rash rashes
    swelling redness warmth bruising bleeding discharge tenderness guarding rebound rigidity mass
    masses lesion lesions ulcer ulcers murmur murmurs rub rubs gallop gallops wheeze wheezes
    wheezing rales rhonchi crackles stridor clubbing bruits thrills palpitations syncope seizure
    seizures breath distress distension distention effusion effusions infiltrate infiltrates
    consolidation pneumothorax fracture fractures dislocation exudate exudates jaundice itching
    urgency frequency loss infection symptom disease cancer tumor tumour polyps nodules jvd sob
    diabetes hypertension stroke asthma trauma injury throat congestion anxiety depression
    fluid blood bleed hemorrhage deficit deficits abnormality abnormalities intolerance stiffness
    discomfort incontinence s3 s4 pnd anorexia malaise vertigo tinnitus tremor abscess""")
ALLERGENS = word_set("gluten dairy nut peanut soy egg wheat lactose sugar grain")
#: Faults and ingredients that texts list as absent. Like symptoms, they continue a list that no
#: "or" closes, and take "free" without a hyphen.
UNWANTED = (
    SYMPTOMS
    | ALLERGENS
    | word_set("""
    scratch scratches dent dents ding dings crack cracks chips stain stains tears rips holes marks
    scuffs rust rot mold mould mildew damp leak leaks damage corrosion odor odors odour odours
    smells pests termites fading pilling creases defect defects debris dust lint wrinkle wrinkles
    text watermark watermarks logo logos signature blur artifacts artefacts borders captions noise
    ads ad spam tracking fee fees commission interest tax rent debt risk error bug hassle stress
    trouble worry smoking smoke smokers pet pets parties vaping drugs drug alcohol tobacco nicotine
    child car nuts peanuts eggs fat salt sodium caffeine meat grains shellfish msg gmo gmos
    preservative preservatives additive additives dye dyes fragrance perfume paraben parabens
    sulfate sulfates sulphate sulphates phthalate phthalates silicone silicones oil bpa pvc latex
    lead nickel acid plastic chemical cruelty allergen aluminum aluminium chlorine ammonia cage
    frost maintenance accident carb cholesterol""")
)
#: Other things that take "free" without a hyphen, where "parking free" says what parking costs.
SPARED = UNWANTED | word_set("""
    wire screen hormone antibiotic pesticide toxin fluoride scent pfas pfoa ptfe teflon talc
    formaldehyde acetone oxybenzone mercury asbestos fiberglass yeast corn sesame flour milk nitrate
    nitrite sulfite aspartame gelatin calorie drm distraction spoiler clutter crime traffic barrier
    step glare flicker tangle streak lag ice snow weed pest virus germ chain kid guilt""")
SYMPTOM_ENDINGS = (
    "itis", "algia", "algias", "emia", "osis", "uria", "pnea", "pathy", "megaly", "edema", "oma",
    "phagia", "rrhea", "ysis", "emesis", "esthesia", "esthesias", "plegia", "opia", "thema",
    "chezia", "dipsia", "melena", "cardia",
)  # fmt: skip
#: An item that opens with one of these is a feature that is there: "no pets, free parking".
PRAISE = word_set("""
    new good great excellent perfect nice lovely beautiful original free spacious normal
    regular positive stable clear clean fresh full fully brand extra plenty lots close next ready
    ideal easy fast quiet soft warm alert intact supple some several many more much few one two
    three four five six ten all both highly super ultra""")
#: The same in a list of symptoms, where "new rash" and "free fluid" are items too.
WELL = word_set("positive normal good regular stable alert intact clear supple soft full")
#: And with one of these, unless "or" closes the list: "no fever, mild cough".
DEGREES = word_set("""
    mild moderate severe slight minor minimal small tiny light large big occasional persistent
    faint chronic ongoing high low little""")
#: An item that ends in one of these is a clause: "no pets, parking available".
PREDICATES = PRESENT | word_set("""
    intact normal stable clear fine good ok okay only nearby working works unremarkable supple soft
    positive improved improving persists remains continues unchanged preferred optional used
    attached enclosed covered supported""")
