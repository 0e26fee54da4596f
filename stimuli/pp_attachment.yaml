# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Prepositional phrase attachment to verb or noun
source: Rayner, Carlson & Frazier (1983), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:
  np: {anchor: NP, site: 1, path: PP}   # the cop has the binoculars
  vp: {anchor: VP, site: 1, path: PP}   # the spy has
# This is the preference found in readers. The networks of Sturt et al. had the opposite one.
predict: [vp > np]
items:
  - id: 1
    sentence: The spy saw the cop *with* the binoculars.
    tree: |
      (S (NP (DT The) (NN spy)) (VP (VBD saw) (NP (DT the) (NN cop)) (PP (IN with) (NP (DT the) (NNS binoculars))))
        (. .))
  - id: 2
    sentence: The girl feeds the ducks *on* the bridge.
    tree: |
      (S (NP (DT The) (NN girl)) (VP (VBZ feeds) (NP (DT the) (NNS ducks)) (PP (IN on) (NP (DT the) (NN bridge))))
        (. .))
  - id: 3
    sentence: He wiped the dusty shelf *with* the towel.
    tree: |
      (S (NP (PRP He)) (VP (VBD wiped) (NP (DT the) (JJ dusty) (NN shelf)) (PP (IN with) (NP (DT the) (NN towel))))
        (. .))
  - id: 4
    sentence: They have photographed a tourist *from* the ship.
    tree: |
      (S (NP (PRP They)) (VP (VBP have) (VP (VBN photographed) (NP (DT a) (NN tourist)) (PP (IN from) (NP (DT the)
        (NN ship))))) (. .))
  - id: 5
    sentence: We will discuss the problem *with* the plumber.
    tree: |
      (S (NP (PRP We)) (VP (MD will) (VP (VB discuss) (NP (DT the) (NN problem)) (PP (IN with) (NP (DT the)
        (NN plumber))))) (. .))
  - id: 6
    sentence: On Friday, Lena read the notice *in* the hall.
    tree: |
      (S (PP (IN On) (NP (NNP Friday))) (, ,) (NP (NNP Lena)) (VP (VBD read) (NP (DT the) (NN notice)) (PP (IN in)
        (NP (DT the) (NN hall)))) (. .))
  - id: 7
    sentence: The tailor greeted his customer *with* the umbrella.
    tree: |
      (S (NP (DT The) (NN tailor)) (VP (VBD greeted) (NP (PRP$ his) (NN customer)) (PP (IN with) (NP (DT the)
        (NN umbrella)))) (. .))
  - id: 8
    sentence: The farmer was counting sheep *in* the barn.
    tree: |
      (S (NP (DT The) (NN farmer)) (VP (VBD was) (VP (VBG counting) (NP (NNS sheep)) (PP (IN in) (NP (DT the)
        (NN barn))))) (. .))
  - id: 9
    sentence: She tried to open the box *with* the key.
    tree: |
      (S (NP (PRP She)) (VP (VBD tried) (S (NP (-NONE- *)) (VP (TO to) (VP (VB open) (NP (DT the) (NN box))
        (PP (IN with) (NP (DT the) (NN key))))))) (. .))
  - id: 10
    sentence: Omar said that he bought a lamp *from* the castle.
    tree: |
      (S (NP (NNP Omar)) (VP (VBD said) (SBAR (IN that) (S (NP (PRP he)) (VP (VBD bought) (NP (DT a) (NN lamp))
        (PP (IN from) (NP (DT the) (NN castle))))))) (. .))
  - id: 11
    sentence: The guards quickly stopped two cyclists *near* the gate.
    tree: |
      (S (NP (DT The) (NNS guards)) (ADVP (RB quickly)) (VP (VBD stopped) (NP (CD two) (NNS cyclists)) (PP (IN near)
        (NP (DT the) (NN gate)))) (. .))
  - id: 12
    sentence: Children watch the fishing boats *from* the island.
    tree: |
      (S (NP (NNS Children)) (VP (VBP watch) (NP (DT the) (NN fishing) (NNS boats)) (PP (IN from) (NP (DT the)
        (NN island)))) (. .))
