# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Late or early closure (NP/Z)
source: Frazier & Rayner (1982), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  object:  {anchor: VP, site: 1, path: NP}   # low: Mary knitted the sock
  subject: {above: S, path: NP}              # high: the sock begins the main clause
predict: [object > subject]
control_readings:   # for a control condition with a comma, which has already begun the main clause
  subject: {anchor: S, site: 1, path: NP}
items:
  - id: 1
    sentence: While Mary knitted *the* sock _it_ fell.
    tree: |
      (S (SBAR (IN While) (S (NP (NNP Mary)) (VP (VBD knitted) (NP (DT the) (NN sock))))) (NP (PRP it))
        (VP (VBD fell)) (. .))
  - id: 2
    sentence: Before the boy reads *the* book _needs_ a new cover.
    tree: |
      (S (SBAR (IN Before) (S (NP (DT the) (NN boy)) (VP (VBZ reads)))) (NP (DT the) (NN book)) (VP (VBZ needs)
        (NP (DT a) (JJ new) (NN cover))) (. .))
  - id: 3
    sentence: After the guests had eaten *the* cake _arrived_.
    tree: |
      (S (SBAR (IN After) (S (NP (DT the) (NNS guests)) (VP (VBD had) (VP (VBN eaten))))) (NP (DT the) (NN cake))
        (VP (VBD arrived)) (. .))
  - id: 4
    sentence: As she was painting *the* ceiling _cracked_.
    tree: |
      (S (SBAR (IN As) (S (NP (PRP she)) (VP (VBD was) (VP (VBG painting))))) (NP (DT the) (NN ceiling))
        (VP (VBD cracked)) (. .))
  - id: 5
    sentence: Although the nurse called *her* patient _slept_.
    tree: |
      (S (SBAR (IN Although) (S (NP (DT the) (NN nurse)) (VP (VBD called)))) (NP (PRP$ her) (NN patient))
        (VP (VBD slept)) (. .))
  - id: 6
    sentence: Because they often visit *the* museum _gives_ them a discount.
    tree: |
      (S (SBAR (IN Because) (S (NP (PRP they)) (ADVP (RB often)) (VP (VBP visit)))) (NP (DT the) (NN museum))
        (VP (VBZ gives) (NP (PRP them)) (NP (DT a) (NN discount))) (. .))
  - id: 7
    sentence: If you can drive *the* van _is_ yours.
    tree: |
      (S (SBAR (IN If) (S (NP (PRP you)) (VP (MD can) (VP (VB drive))))) (NP (DT the) (NN van)) (VP (VBZ is)
        (NP (PRP yours))) (. .))
  - id: 8
    sentence: While the crowd watched *Peter* _climbed_ the tower.
    tree: |
      (S (SBAR (IN While) (S (NP (DT the) (NN crowd)) (VP (VBD watched)))) (NP (NNP Peter)) (VP (VBD climbed)
        (NP (DT the) (NN tower))) (. .))
  - id: 9
    sentence: While the men hunted *rabbits* _raided_ the garden.
    tree: |
      (S (SBAR (IN While) (S (NP (DT the) (NNS men)) (VP (VBD hunted)))) (NP (NNS rabbits)) (VP (VBD raided)
        (NP (DT the) (NN garden))) (. .))
  - id: 10
    sentence: Once he started to play *the* piano _sounded_ better.
    tree: |
      (S (SBAR (IN Once) (S (NP (PRP he)) (VP (VBD started) (S (NP (-NONE- *)) (VP (TO to) (VP (VB play)))))))
        (NP (DT the) (NN piano)) (VP (VBD sounded) (ADJP (JJR better))) (. .))
  - id: 11
    sentence: Even though we paid *the* waiter _followed_ us.
    tree: |
      (S (SBAR (RB Even) (IN though) (S (NP (PRP we)) (VP (VBD paid)))) (NP (DT the) (NN waiter)) (VP (VBD followed)
        (NP (PRP us))) (. .))
  - id: 12
    sentence: While cooking *fresh* mussels _open_.
    tree: |
      (S (SBAR (IN While) (S (NP (-NONE- *)) (VP (VBG cooking)))) (NP (JJ fresh) (NNS mussels)) (VP (VBP open))
        (. .))
