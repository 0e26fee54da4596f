# Penn Treebank II, as in the Wall Street Journal. Later conventions are mapped back to it.
name: penn

# Reading
wrappers: [ROOT, TOP, S1, VROOT]
ignore: [CODE, ID, META, METADATA]
empty_leaves: '\S+ \*(\S+\*)?(-\d+)?|(C|W\S+) 0'
root: FRAG

# Normalising
label_map:
  JJP: ADJP
  EQUA|XXX: X
tag_map:
  ADD: NN
  AFX: JJ
  GW|XX: FW
  NFP|SU: ":"
  BES|HVS: VBZ
  PRO\$|PP\$: PRP$
  -L[SC]B-: -LRB-
  -R[SC]B-: -RRB-
word_tags:
  IN: {to: TO}
splice: {NML: NP, CAPTION: FRAG, HEADING: FRAG, TITLE: FRAG, REF: FRAG}
quotes: ['"', "'"]
hyphen: HYPH

phrases: [S, SBAR, SBARQ, SINV, SQ, ADJP, ADVP, CONJP, FRAG, INTJ, LST, NAC, NP, NX, PP, PRN, PRT, QP, RRC, UCP, VP,
          WHADJP, WHADVP, WHNP, WHPP, X, EDITED, CIT]
tag_classes:
  adjective: [JJ, JJR, JJS]
  adverb: [RB, RBR, RBS, RP, WRB]
  article: [DT, PDT, CD]
  conjunction: [CC]
  noun: [NN, NNS, NNP, NNPS, PRP, "$", "#"]
  other: [EX, FW, LS, SYM, UH, WDT, WP]
  possessive: [POS, PRP$, WP$]
  preposition: [IN, TO]
  punctuation: [",", ".", ":", "``", "''", -LRB-, -RRB-]
  verb: [MD, VB, VBD, VBG, VBN, VBP, VBZ]

noun_phrase: NP
relative_clause: SBAR
relative_pronouns: [WP, WDT, WP$]

# Collins's head rules.
heads:
  ADJP: [left NNS QP NN $ ADVP JJ VBN VBG ADJP JJR NP JJS DT FW RBR RBS SBAR RB]
  ADVP: [right RB RBR RBS FW ADVP TO CD JJR JJ IN NP JJS NN]
  CONJP: [right CC RB IN]
  FRAG: [right]
  LST: ["right LS :"]
  NAC: [left NN NNS NNP NNPS NP NAC EX $ CD QP PRP VBG JJ JJS JJR ADJP FW]
  NML: &noun [right NN|NNP|NNPS|NNS|NML|NX|POS|JJR, left NP, right $|ADJP|PRN CD JJ|JJS|RB|QP]
  NP: *noun
  PP: [right IN TO VBG VBN RP FW]
  PRT: [right RP]
  QP: [left $ IN NNS NN JJ RB DT CD NCD QP JJR JJS]
  RRC: [right VP NP ADVP ADJP PP]
  S: [left TO IN VP S SBAR ADJP UCP NP]
  SBAR: [left WHNP WHPP WHADVP WHADJP IN DT S SQ SINV SBAR FRAG]
  SBARQ: [left SQ S SINV SBARQ FRAG]
  SINV: [left VBZ VBD VBP VB MD VP S SINV ADJP NP]
  SQ: [left VBZ VBD VBP VB MD VP SQ]
  UCP: [right]
  VP: [left TO VBD VBN MD VBZ VB VBG VBP AUX AUXG VP ADJP NN NNS NP]
  WHADJP: [left CC WRB JJ ADJP]
  WHADVP: [right CC WRB]
  WHNP: [left WDT WP WP$ WHADJP WHPP WHNP]
  WHPP: [right IN TO FW]
  X: [right]
