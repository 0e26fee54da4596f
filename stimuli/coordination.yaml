# The items were written by a language model, and the trees are model-labelled.
version: 1
title: Coordination of noun phrases or of clauses
readings:
  phrase: {anchor: NP, site: 1, path: CC}   # thanked the pilot and the steward
  clause: {anchor: S, path: CC}             # ... and the steward smiled
predict: [phrase > clause]
control_readings:   # for a control condition with a comma before "and"
  clause: {anchor: S, path: CC}
items:
  - id: 1
    sentence: The passenger thanked the pilot *and* the steward _smiled_.
    tree: |
      (S (S (NP (DT The) (NN passenger)) (VP (VBD thanked) (NP (DT the) (NN pilot)))) (CC and) (S (NP (DT the)
        (NN steward)) (VP (VBD smiled))) (. .))
  - id: 2
    sentence: Nora hugged Felix *and* his sister _laughed_.
    tree: |
      (S (S (NP (NNP Nora)) (VP (VBD hugged) (NP (NNP Felix)))) (CC and) (S (NP (PRP$ his) (NN sister))
        (VP (VBD laughed))) (. .))
  - id: 3
    sentence: The shop sells apples *and* pears _come_ later.
    tree: |
      (S (S (NP (DT The) (NN shop)) (VP (VBZ sells) (NP (NNS apples)))) (CC and) (S (NP (NNS pears)) (VP (VBP come)
        (ADVP (RB later)))) (. .))
  - id: 4
    sentence: We have painted the kitchen *and* the hall _is_ next.
    tree: |
      (S (S (NP (PRP We)) (VP (VBP have) (VP (VBN painted) (NP (DT the) (NN kitchen))))) (CC and) (S (NP (DT the)
        (NN hall)) (VP (VBZ is) (ADJP (JJ next)))) (. .))
  - id: 5
    sentence: She will phone the doctor *and* the nurse _will_ wait.
    tree: |
      (S (S (NP (PRP She)) (VP (MD will) (VP (VB phone) (NP (DT the) (NN doctor))))) (CC and) (S (NP (DT the)
        (NN nurse)) (VP (MD will) (VP (VB wait)))) (. .))
  - id: 6
    sentence: The judge spoke with the lawyer *and* the clerk _took_ notes.
    tree: |
      (S (S (NP (DT The) (NN judge)) (VP (VBD spoke) (PP (IN with) (NP (DT the) (NN lawyer))))) (CC and)
        (S (NP (DT the) (NN clerk)) (VP (VBD took) (NP (NNS notes)))) (. .))
  - id: 7
    sentence: At dawn they woke the captain *and* the crew _grumbled_.
    tree: |
      (S (S (PP (IN At) (NP (NN dawn))) (NP (PRP they)) (VP (VBD woke) (NP (DT the) (NN captain)))) (CC and)
        (S (NP (DT the) (NN crew)) (VP (VBD grumbled))) (. .))
  - id: 8
    sentence: He dropped his fork *and* his glass _broke_.
    tree: |
      (S (S (NP (PRP He)) (VP (VBD dropped) (NP (PRP$ his) (NN fork)))) (CC and) (S (NP (PRP$ his) (NN glass))
        (VP (VBD broke))) (. .))
  - id: 9
    sentence: The cat was chasing a small bird *and* a mouse _escaped_.
    tree: |
      (S (S (NP (DT The) (NN cat)) (VP (VBD was) (VP (VBG chasing) (NP (DT a) (JJ small) (NN bird))))) (CC and)
        (S (NP (DT a) (NN mouse)) (VP (VBD escaped))) (. .))
  - id: 10
    sentence: The school recently hired two teachers *and* a cook _retired_.
    tree: |
      (S (S (NP (DT The) (NN school)) (ADVP (RB recently)) (VP (VBD hired) (NP (CD two) (NNS teachers)))) (CC and)
        (S (NP (DT a) (NN cook)) (VP (VBD retired))) (. .))
  - id: 11
    sentence: I forgot to water the roses *and* the tulips _died_.
    tree: |
      (S (S (NP (PRP I)) (VP (VBD forgot) (S (NP (-NONE- *)) (VP (TO to) (VP (VB water) (NP (DT the)
        (NNS roses))))))) (CC and) (S (NP (DT the) (NNS tulips)) (VP (VBD died))) (. .))
  - id: 12
    sentence: You pay the taxi driver *or* the porter _does_.
    tree: |
      (S (S (NP (PRP You)) (VP (VBP pay) (NP (DT the) (NN taxi) (NN driver)))) (CC or) (S (NP (DT the) (NN porter))
        (VP (VBZ does))) (. .))
