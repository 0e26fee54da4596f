# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Direct object or complement clause (NP/S)
source: Pickering, Traxler & Crocker (2000), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  object: {anchor: VP, site: 1, path: NP}     # realized his goals
  clause: {anchor: VP, site: 1, path: SBAR}   # realized (that) his goals were ...
predict: [object > clause]
control_readings:   # for a control condition with "that", where the clause has already begun
  clause: {anchor: SBAR, site: 1, path: S}
items:
  - id: 1
    sentence: The athlete realized *his* goals _were_ out of reach.
    tree: |
      (S (NP (DT The) (NN athlete)) (VP (VBD realized) (SBAR (-NONE- 0) (S (NP (PRP$ his) (NNS goals))
        (VP (VBD were) (PP (IN out) (PP (IN of) (NP (NN reach)))))))) (. .))
  - id: 2
    sentence: The clerk noticed *the* mistake _was_ serious.
    tree: |
      (S (NP (DT The) (NN clerk)) (VP (VBD noticed) (SBAR (-NONE- 0) (S (NP (DT the) (NN mistake)) (VP (VBD was)
        (ADJP (JJ serious)))))) (. .))
  - id: 3
    sentence: She knows *the* answer _is_ wrong.
    tree: |
      (S (NP (PRP She)) (VP (VBZ knows) (SBAR (-NONE- 0) (S (NP (DT the) (NN answer)) (VP (VBZ is)
        (ADJP (JJ wrong)))))) (. .))
  - id: 4
    sentence: The jurors have heard *the* witness _was_ ill.
    tree: |
      (S (NP (DT The) (NNS jurors)) (VP (VBP have) (VP (VBN heard) (SBAR (-NONE- 0) (S (NP (DT the) (NN witness))
        (VP (VBD was) (ADJP (JJ ill))))))) (. .))
  - id: 5
    sentence: You will find *the* key _sticks_.
    tree: |
      (S (NP (PRP You)) (VP (MD will) (VP (VB find) (SBAR (-NONE- 0) (S (NP (DT the) (NN key)) (VP (VBZ sticks))))))
        (. .))
  - id: 6
    sentence: After the storm, we discovered *a* leak _had_ ruined the floor.
    tree: |
      (S (PP (IN After) (NP (DT the) (NN storm))) (, ,) (NP (PRP we)) (VP (VBD discovered) (SBAR (-NONE- 0)
        (S (NP (DT a) (NN leak)) (VP (VBD had) (VP (VBN ruined) (NP (DT the) (NN floor))))))) (. .))
  - id: 7
    sentence: The manager finally accepted *her* offer _was_ fair.
    tree: |
      (S (NP (DT The) (NN manager)) (ADVP (RB finally)) (VP (VBD accepted) (SBAR (-NONE- 0) (S (NP (PRP$ her)
        (NN offer)) (VP (VBD was) (ADJP (JJ fair)))))) (. .))
  - id: 8
    sentence: Gardeners fear *late* frosts _will_ return.
    tree: |
      (S (NP (NNS Gardeners)) (VP (VBP fear) (SBAR (-NONE- 0) (S (NP (JJ late) (NNS frosts)) (VP (MD will)
        (VP (VB return)))))) (. .))
  - id: 9
    sentence: The editor remembered *Susan* _disliked_ commas.
    tree: |
      (S (NP (DT The) (NN editor)) (VP (VBD remembered) (SBAR (-NONE- 0) (S (NP (NNP Susan)) (VP (VBD disliked)
        (NP (NNS commas)))))) (. .))
  - id: 10
    sentence: They wanted to prove *the* theorem _was_ false.
    tree: |
      (S (NP (PRP They)) (VP (VBD wanted) (S (NP (-NONE- *)) (VP (TO to) (VP (VB prove) (SBAR (-NONE- 0)
        (S (NP (DT the) (NN theorem)) (VP (VBD was) (ADJP (JJ false))))))))) (. .))
  - id: 11
    sentence: The firm is announcing *its* results _are_ late.
    tree: |
      (S (NP (DT The) (NN firm)) (VP (VBZ is) (VP (VBG announcing) (SBAR (-NONE- 0) (S (NP (PRP$ its) (NNS results))
        (VP (VBP are) (ADJP (JJ late))))))) (. .))
  - id: 12
    sentence: If he forgets *the* tickets _are_ here, we will call.
    tree: |
      (S (SBAR (IN If) (S (NP (PRP he)) (VP (VBZ forgets) (SBAR (-NONE- 0) (S (NP (DT the) (NNS tickets))
        (VP (VBP are) (ADVP (RB here)))))))) (, ,) (NP (PRP we)) (VP (MD will) (VP (VB call))) (. .))
