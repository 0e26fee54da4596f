# The items were written by a language model, and the trees are model-labelled.
version: 1
title: Main verb or reduced relative
model: lexical   # the readings differ in the verb's tag, which the models of tags are simply given
readings:
  main:     {above: S, path: VP, tag: VBD}     # the tenant mailed something
  relative: {anchor: NP, path: VP, tag: VBN}   # the tenant (who was) mailed something
predict: [main > relative]
control_readings:   # for a control condition with "who was"
  relative: {anchor: VP, site: 1, path: VP, tag: VBN}
items:
  - id: 1
    sentence: The tenant *mailed* the contract _signed_ it.
    tree: |
      (S (NP (DT The) (NN tenant) (VP (VBN mailed) (NP (-NONE- *)) (NP (DT the) (NN contract)))) (VP (VBD signed)
        (NP (PRP it))) (. .))
  - id: 2
    sentence: The soldiers *marched* across the square _collapsed_.
    tree: |
      (S (NP (DT The) (NNS soldiers) (VP (VBN marched) (NP (-NONE- *)) (PP (IN across) (NP (DT the) (NN square)))))
        (VP (VBD collapsed)) (. .))
  - id: 3
    sentence: The young actor *offered* the part _refused_.
    tree: |
      (S (NP (DT The) (JJ young) (NN actor) (VP (VBN offered) (NP (-NONE- *)) (NP (DT the) (NN part))))
        (VP (VBD refused)) (. .))
  - id: 4
    sentence: Customers *served* cold soup _complained_.
    tree: |
      (S (NP (NNS Customers) (VP (VBN served) (NP (-NONE- *)) (NP (JJ cold) (NN soup)))) (VP (VBD complained))
        (. .))
  - id: 5
    sentence: Two barges *floated* down the canal _sank_.
    tree: |
      (S (NP (CD Two) (NNS barges) (VP (VBN floated) (NP (-NONE- *)) (PP (IN down) (NP (DT the) (NN canal)))))
        (VP (VBD sank)) (. .))
  - id: 6
    sentence: The bank clerk *handed* the note _fainted_.
    tree: |
      (S (NP (DT The) (NN bank) (NN clerk) (VP (VBN handed) (NP (-NONE- *)) (NP (DT the) (NN note))))
        (VP (VBD fainted)) (. .))
  - id: 7
    sentence: Our neighbour *sold* a faulty heater _sued_.
    tree: |
      (S (NP (PRP$ Our) (NN neighbour) (VP (VBN sold) (NP (-NONE- *)) (NP (DT a) (JJ faulty) (NN heater))))
        (VP (VBD sued)) (. .))
  - id: 8
    sentence: Most students *taught* in the evening _passed_.
    tree: |
      (S (NP (JJS Most) (NNS students) (VP (VBN taught) (NP (-NONE- *)) (PP (IN in) (NP (DT the) (NN evening)))))
        (VP (VBD passed)) (. .))
  - id: 9
    sentence: The tired horses *walked* around the yard _recovered_.
    tree: |
      (S (NP (DT The) (JJ tired) (NNS horses) (VP (VBN walked) (NP (-NONE- *)) (PP (IN around) (NP (DT the)
        (NN yard))))) (VP (VBD recovered)) (. .))
  - id: 10
    sentence: A London firm *paid* in advance _vanished_.
    tree: |
      (S (NP (DT A) (NNP London) (NN firm) (VP (VBN paid) (NP (-NONE- *)) (PP (IN in) (NP (NN advance)))))
        (VP (VBD vanished)) (. .))
  - id: 11
    sentence: Several reporters *told* the story _doubted_ it.
    tree: |
      (S (NP (JJ Several) (NNS reporters) (VP (VBN told) (NP (-NONE- *)) (NP (DT the) (NN story))))
        (VP (VBD doubted) (NP (PRP it))) (. .))
  - id: 12
    sentence: The three witnesses *questioned* at the station _agreed_.
    tree: |
      (S (NP (DT The) (CD three) (NNS witnesses) (VP (VBN questioned) (NP (-NONE- *)) (PP (IN at) (NP (DT the)
        (NN station))))) (VP (VBD agreed)) (. .))
