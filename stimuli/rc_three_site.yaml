# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Relative clause attachment with three sites
source: Gibson et al. (1996), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  low:    {anchor: NP, site: 1, path: SBAR}   # the servant was on the balcony
  middle: {anchor: NP, site: 2, path: SBAR}   # the actress was
  high:   {anchor: NP, site: 3, path: SBAR}   # the friend was
predict: [low > high, low > middle, high > middle]
items:
  - id: 1
    sentence: The friend of the actress of the servant *who* was on the balcony died.
    tree: |
      (S (NP (DT The) (NN friend) (PP (IN of) (NP (DT the) (NN actress) (PP (IN of) (NP (DT the) (NN servant)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD was) (PP (IN on) (NP (DT the) (NN balcony)))))))))))
        (VP (VBD died)) (. .))
  - id: 2
    sentence: I met the doctor of the son of the baker *who* rows.
    tree: |
      (S (NP (PRP I)) (VP (VBD met) (NP (DT the) (NN doctor) (PP (IN of) (NP (DT the) (NN son) (PP (IN of)
        (NP (DT the) (NN baker) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBZ rows)))))))))) (. .))
  - id: 3
    sentence: The rivals of the heirs of the bankers *who* fled cheered.
    tree: |
      (S (NP (DT The) (NNS rivals) (PP (IN of) (NP (DT the) (NNS heirs) (PP (IN of) (NP (DT the) (NNS bankers)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD fled))))))))) (VP (VBD cheered)) (. .))
  - id: 4
    sentence: The old tutor of the daughter of the judge *who* wrote poems retired.
    tree: |
      (S (NP (DT The) (JJ old) (NN tutor) (PP (IN of) (NP (DT the) (NN daughter) (PP (IN of) (NP (DT the) (NN judge)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD wrote) (NP (NNS poems)))))))))) (VP (VBD retired))
        (. .))
  - id: 5
    sentence: A client of the former partner of the architect *who* sued us called.
    tree: |
      (S (NP (DT A) (NN client) (PP (IN of) (NP (DT the) (JJ former) (NN partner) (PP (IN of) (NP (DT the)
        (NN architect) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD sued) (NP (PRP us))))))))))
        (VP (VBD called)) (. .))
  - id: 6
    sentence: The cook of the widow of the Swedish general *who* loved opera vanished.
    tree: |
      (S (NP (DT The) (NN cook) (PP (IN of) (NP (DT the) (NN widow) (PP (IN of) (NP (DT the) (JJ Swedish)
        (NN general) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD loved) (NP (NN opera))))))))))
        (VP (VBD vanished)) (. .))
  - id: 7
    sentence: He works for the agent of the sister of the pianist *who* lives upstairs.
    tree: |
      (S (NP (PRP He)) (VP (VBZ works) (PP (IN for) (NP (DT the) (NN agent) (PP (IN of) (NP (DT the) (NN sister)
        (PP (IN of) (NP (DT the) (NN pianist) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBZ lives)
        (ADVP (RB upstairs)))))))))))) (. .))
  - id: 8
    sentence: On Monday, the lodger of the mother of the pilot *who* smoked left.
    tree: |
      (S (PP (IN On) (NP (NNP Monday))) (, ,) (NP (DT the) (NN lodger) (PP (IN of) (NP (DT the) (NN mother)
        (PP (IN of) (NP (DT the) (NN pilot) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD smoked)))))))))
        (VP (VBD left)) (. .))
  - id: 9
    sentence: They have mended the latch on the gate near the fence *that* rattled.
    tree: |
      (S (NP (PRP They)) (VP (VBP have) (VP (VBN mended) (NP (DT the) (NN latch) (PP (IN on) (NP (DT the) (NN gate)
        (PP (IN near) (NP (DT the) (NN fence) (SBAR (WHNP (WDT that)) (S (NP (-NONE- *T*))
        (VP (VBD rattled))))))))))) (. .))
  - id: 10
    sentence: Eva thinks that the aide of the deputy of the mayor *who* lied knows.
    tree: |
      (S (NP (NNP Eva)) (VP (VBZ thinks) (SBAR (IN that) (S (NP (DT the) (NN aide) (PP (IN of) (NP (DT the)
        (NN deputy) (PP (IN of) (NP (DT the) (NN mayor) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*))
        (VP (VBD lied))))))))) (VP (VBZ knows))))) (. .))
  - id: 11
    sentence: Two colleagues of the husband of my editor *who* studied law helped.
    tree: |
      (S (NP (CD Two) (NNS colleagues) (PP (IN of) (NP (DT the) (NN husband) (PP (IN of) (NP (PRP$ my) (NN editor)
        (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*)) (VP (VBD studied) (NP (NN law)))))))))) (VP (VBD helped)) (. .))
  - id: 12
    sentence: We must find the foal of the rival of the race horses *that* escaped.
    tree: |
      (S (NP (PRP We)) (VP (MD must) (VP (VB find) (NP (DT the) (NN foal) (PP (IN of) (NP (DT the) (NN rival)
        (PP (IN of) (NP (DT the) (NN race) (NNS horses) (SBAR (WHNP (WDT that)) (S (NP (-NONE- *T*))
        (VP (VBD escaped))))))))))) (. .))
