# CESS-ESP, the Spanish treebank that NLTK distributes, mapped onto Penn-like labels and tags.
name: cess-esp

# Reading
leaf: [tag, word, lemma]
wrappers: [ROOT, TOP]
empty_leaves: '\S+ \*0\*'
root: FRAG

# Normalising
label_map:
  sn.*: NP
  sp(\..*)?: PP
  sadv.*: ADVP
  s\.?a(\..*)?: ADJP
  relatiu.*: WHNP
  S\.(F\..*|NF\.R.*): SBAR
  S\.NF\.P.*: VP
  S[.*].*: S
  INC: PRN
  interjeccio: INTJ
  grup\.nom.*: NOM
  (grup\.|espec|prep|coord|conj\.|neg|morf|infinitiu|participi|gerundi|numero).*: GROUP
tag_map:
  dp.*: PRP$
  dn.*|Z.*: CD
  d.*: DT
  nc.p.*: NNS
  nc.*|Y: NN
  np.*|W: NNP
  pr.*: WP
  p[te].*: WPQ
  p.*: PRP
  a.*: JJ
  r.*: RB
  v.n.*: VB
  v.p.*: VBN
  v.g.*: VBG
  v.*: VBF
  s.*: IN
  cc: CC
  cs: CS
  i|I: UH
  X: FW
  Fc: ","
  Fp|Fit|Fat: "."
  Fpa: -LRB-
  Fpt: -RRB-
  Fe: '"'
  F[a-z]+: ":"
splice: {NOM: NP, GROUP: FRAG}
quotes: ['"']
raise_leading: [",", ":"]

phrases: [S, SBAR, ADJP, ADVP, FRAG, INTJ, NP, PP, PRN, VP, WHNP]
tag_classes:
  adjective: [JJ]
  adverb: [RB]
  article: [DT, CD]
  conjunction: [CC, CS]
  noun: [NN, NNS, NNP, PRP]
  other: [FW, UH, WP, WPQ]
  possessive: [PRP$]
  preposition: [IN]
  punctuation: [",", ".", ":", "``", "''", -LRB-, -RRB-]
  verb: [VB, VBF, VBG, VBN]

noun_phrase: NP
relative_clause: SBAR
relative_pronouns: [WP]
