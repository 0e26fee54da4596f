# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Prepositional phrase attachment to noun phrases
source: Traxler et al. (1998), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  low:  {anchor: NP, site: 1, path: PP}   # the actress has the wooden leg
  high: {anchor: NP, site: 2, path: PP}   # the servant has
predict: [low > high]
items:
  - id: 1
    sentence: The servant of the actress *with* the wooden leg died.
    tree: |
      (S (NP (DT The) (NN servant) (PP (IN of) (NP (DT the) (NN actress) (PP (IN with) (NP (DT the) (JJ wooden)
        (NN leg)))))) (VP (VBD died)) (. .))
  - id: 2
    sentence: Everyone knew the uncle of the girl *with* the red scarf.
    tree: |
      (S (NP (NN Everyone)) (VP (VBD knew) (NP (DT the) (NN uncle) (PP (IN of) (NP (DT the) (NN girl) (PP (IN with)
        (NP (DT the) (JJ red) (NN scarf))))))) (. .))
  - id: 3
    sentence: The guests of the sailors *from* Norway danced.
    tree: |
      (S (NP (DT The) (NNS guests) (PP (IN of) (NP (DT the) (NNS sailors) (PP (IN from) (NP (NNP Norway))))))
        (VP (VBD danced)) (. .))
  - id: 4
    sentence: The elderly patient of the surgeon *with* the beard smiled.
    tree: |
      (S (NP (DT The) (JJ elderly) (NN patient) (PP (IN of) (NP (DT the) (NN surgeon) (PP (IN with) (NP (DT the)
        (NN beard)))))) (VP (VBD smiled)) (. .))
  - id: 5
    sentence: A pupil of the new teacher *from* Leeds fainted.
    tree: |
      (S (NP (DT A) (NN pupil) (PP (IN of) (NP (DT the) (JJ new) (NN teacher) (PP (IN from) (NP (NNP Leeds))))))
        (VP (VBD fainted)) (. .))
  - id: 6
    sentence: She argued with the agent of the singer *in* the green coat.
    tree: |
      (S (NP (PRP She)) (VP (VBD argued) (PP (IN with) (NP (DT the) (NN agent) (PP (IN of) (NP (DT the) (NN singer)
        (PP (IN in) (NP (DT the) (JJ green) (NN coat)))))))) (. .))
  - id: 7
    sentence: At noon, the guard of the prince *with* the limp returned.
    tree: |
      (S (PP (IN At) (NP (NN noon))) (, ,) (NP (DT the) (NN guard) (PP (IN of) (NP (DT the) (NN prince)
        (PP (IN with) (NP (DT the) (NN limp)))))) (VP (VBD returned)) (. .))
  - id: 8
    sentence: We have hired the niece of our neighbour *from* Cork.
    tree: |
      (S (NP (PRP We)) (VP (VBP have) (VP (VBN hired) (NP (DT the) (NN niece) (PP (IN of) (NP (PRP$ our)
        (NN neighbour) (PP (IN from) (NP (NNP Cork)))))))) (. .))
  - id: 9
    sentence: This is the door of the shed *with* the broken lock.
    tree: |
      (S (NP (DT This)) (VP (VBZ is) (NP (DT the) (NN door) (PP (IN of) (NP (DT the) (NN shed) (PP (IN with)
        (NP (DT the) (JJ broken) (NN lock))))))) (. .))
  - id: 10
    sentence: Tom heard that the nurse of the colonel *with* the cough left.
    tree: |
      (S (NP (NNP Tom)) (VP (VBD heard) (SBAR (IN that) (S (NP (DT the) (NN nurse) (PP (IN of) (NP (DT the)
        (NN colonel) (PP (IN with) (NP (DT the) (NN cough)))))) (VP (VBD left))))) (. .))
  - id: 11
    sentence: Three partners of the wine merchants *from* Porto objected.
    tree: |
      (S (NP (CD Three) (NNS partners) (PP (IN of) (NP (DT the) (NN wine) (NNS merchants) (PP (IN from)
        (NP (NNP Porto)))))) (VP (VBD objected)) (. .))
  - id: 12
    sentence: You should thank the parents of the child *with* the dog.
    tree: |
      (S (NP (PRP You)) (VP (MD should) (VP (VB thank) (NP (DT the) (NNS parents) (PP (IN of) (NP (DT the)
        (NN child) (PP (IN with) (NP (DT the) (NN dog)))))))) (. .))
