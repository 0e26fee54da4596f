# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Relative clause attachment
source: Cuetos & Mitchell (1988), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  low:  {anchor: NP, site: 1, path: SBAR}   # the actress was on the balcony
  high: {anchor: NP, site: 2, path: SBAR}   # the servant was
predict: [low > high]
items:
  - id: 1
    sentence: The servant of the actress *who* was on the balcony died.
    tree: |
      (S (NP (DT The) (NN servant) (PP (IN of) (NP (DT the) (NN actress) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*))
        (VP (VBD was) (PP (IN on) (NP (DT the) (NN balcony))))))))) (VP (VBD died)) (. .))
  - id: 2
    sentence: Someone met the aunt of the boy *who* sings.
    tree: |
      (S (NP (NN Someone)) (VP (VBD met) (NP (DT the) (NN aunt) (PP (IN of) (NP (DT the) (NN boy)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBZ sings)))))))) (. .))
  - id: 3
    sentence: The neighbours of the farmers *who* kept bees complained.
    tree: |
      (S (NP (DT The) (NNS neighbours) (PP (IN of) (NP (DT the) (NNS farmers) (SBAR (WHNP (WP who))
        (S (NP (-NONE- *T*)) (VP (VBD kept) (NP (NNS bees)))))))) (VP (VBD complained)) (. .))
  - id: 4
    sentence: The young assistant of the dentist *who* spoke Greek resigned.
    tree: |
      (S (NP (DT The) (JJ young) (NN assistant) (PP (IN of) (NP (DT the) (NN dentist) (SBAR (WHNP (WP who))
        (S (NP (-NONE- *T*)) (VP (VBD spoke) (NP (NNP Greek)))))))) (VP (VBD resigned)) (. .))
  - id: 5
    sentence: A cousin of the famous painter *who* lived abroad telephoned.
    tree: |
      (S (NP (DT A) (NN cousin) (PP (IN of) (NP (DT the) (JJ famous) (NN painter) (SBAR (WHNP (WP who))
        (S (NP (-NONE- *T*)) (VP (VBD lived) (ADVP (RB abroad)))))))) (VP (VBD telephoned)) (. .))
  - id: 6
    sentence: We spoke with the lawyer of the tenant *who* arrived late.
    tree: |
      (S (NP (PRP We)) (VP (VBD spoke) (PP (IN with) (NP (DT the) (NN lawyer) (PP (IN of) (NP (DT the) (NN tenant)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD arrived) (ADVP (RB late)))))))))) (. .))
  - id: 7
    sentence: After lunch, the driver of the minister *who* felt ill left.
    tree: |
      (S (PP (IN After) (NP (NN lunch))) (, ,) (NP (DT the) (NN driver) (PP (IN of) (NP (DT the) (NN minister)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD felt) (ADJP (JJ ill)))))))) (VP (VBD left)) (. .))
  - id: 8
    sentence: The police have questioned the brother of my landlord *who* owns a van.
    tree: |
      (S (NP (DT The) (NNS police)) (VP (VBP have) (VP (VBN questioned) (NP (DT the) (NN brother) (PP (IN of)
        (NP (PRP$ my) (NN landlord) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBZ owns) (NP (DT a)
        (NN van)))))))))) (. .))
  - id: 9
    sentence: Nobody liked the cover of the book *that* won the prize.
    tree: |
      (S (NP (NN Nobody)) (VP (VBD liked) (NP (DT the) (NN cover) (PP (IN of) (NP (DT the) (NN book)
        (SBAR (WHNP (WDT that)) (S (NP (-NONE- *T*)) (VP (VBD won) (NP (DT the) (NN prize))))))))) (. .))
  - id: 10
    sentence: Anna said that the coach of the swimmer *who* overslept apologised.
    tree: |
      (S (NP (NNP Anna)) (VP (VBD said) (SBAR (IN that) (S (NP (DT the) (NN coach) (PP (IN of) (NP (DT the)
        (NN swimmer) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD overslept))))))) (VP (VBD apologised)))))
        (. .))
  - id: 11
    sentence: Two friends of the bank clerks *who* played chess came.
    tree: |
      (S (NP (CD Two) (NNS friends) (PP (IN of) (NP (DT the) (NN bank) (NNS clerks) (SBAR (WHNP (WP who))
        (S (NP (-NONE- *T*)) (VP (VBD played) (NP (NN chess)))))))) (VP (VBD came)) (. .))
  - id: 12
    sentence: They will invite the students of the professor *who* found the comet.
    tree: |
      (S (NP (PRP They)) (VP (MD will) (VP (VB invite) (NP (DT the) (NNS students) (PP (IN of) (NP (DT the)
        (NN professor) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD found) (NP (DT the) (NN comet))))))))))
        (. .))
