# Item 1 is from the source. The other items were written by a language model, and all the trees are model-labelled.
version: 1
title: Adverb attachment
source: Altmann, van Nice, Garnham & Henstra (1998), as tested by Sturt, Costa, Lombardo & Frasconi (2003)
readings:   # treebanks attach an adverb with or without a phrase of its own
  low:  {anchor: VP, site: 1, path: [ADVP, RB]}   # failed miserably
  high: {anchor: VP, site: 2, path: [ADVP, RB]}   # said it miserably
predict: [low > high]
items:
  - id: 1
    sentence: John said that he failed *miserably*.
    tree: |
      (S (NP (NNP John)) (VP (VBD said) (SBAR (IN that) (S (NP (PRP he)) (VP (VBD failed) (ADVP (RB miserably))))))
        (. .))
  - id: 2
    sentence: The porter admitted he left *reluctantly*.
    tree: |
      (S (NP (DT The) (NN porter)) (VP (VBD admitted) (SBAR (-NONE- 0) (S (NP (PRP he)) (VP (VBD left)
        (ADVP (RB reluctantly)))))) (. .))
  - id: 3
    sentence: She insists that the twins sing *loudly*.
    tree: |
      (S (NP (PRP She)) (VP (VBZ insists) (SBAR (IN that) (S (NP (DT the) (NNS twins)) (VP (VBP sing)
        (ADVP (RB loudly)))))) (. .))
  - id: 4
    sentence: The cook explained that she sliced the onions *carefully*.
    tree: |
      (S (NP (DT The) (NN cook)) (VP (VBD explained) (SBAR (IN that) (S (NP (PRP she)) (VP (VBD sliced) (NP (DT the)
        (NNS onions)) (ADVP (RB carefully)))))) (. .))
  - id: 5
    sentence: We told the inspector that the tenant paid *promptly*.
    tree: |
      (S (NP (PRP We)) (VP (VBD told) (NP (DT the) (NN inspector)) (SBAR (IN that) (S (NP (DT the) (NN tenant))
        (VP (VBD paid) (ADVP (RB promptly)))))) (. .))
  - id: 6
    sentence: The minister has announced that prices rose *recently*.
    tree: |
      (S (NP (DT The) (NN minister)) (VP (VBZ has) (VP (VBN announced) (SBAR (IN that) (S (NP (NNS prices))
        (VP (VBD rose) (ADVP (RB recently))))))) (. .))
  - id: 7
    sentence: At dinner, Ben mentioned that they met *briefly*.
    tree: |
      (S (PP (IN At) (NP (NN dinner))) (, ,) (NP (NNP Ben)) (VP (VBD mentioned) (SBAR (IN that) (S (NP (PRP they))
        (VP (VBD met) (ADVP (RB briefly)))))) (. .))
  - id: 8
    sentence: They will confirm that the train leaves *soon*.
    tree: |
      (S (NP (PRP They)) (VP (MD will) (VP (VB confirm) (SBAR (IN that) (S (NP (DT the) (NN train)) (VP (VBZ leaves)
        (ADVP (RB soon))))))) (. .))
  - id: 9
    sentence: The boy whispered that she spoke with him *softly*.
    tree: |
      (S (NP (DT The) (NN boy)) (VP (VBD whispered) (SBAR (IN that) (S (NP (PRP she)) (VP (VBD spoke) (PP (IN with)
        (NP (PRP him))) (ADVP (RB softly)))))) (. .))
  - id: 10
    sentence: The dog barked because the door opened up *suddenly*.
    tree: |
      (S (NP (DT The) (NN dog)) (VP (VBD barked) (SBAR (IN because) (S (NP (DT the) (NN door)) (VP (VBD opened)
        (PRT (RP up)) (ADVP (RB suddenly)))))) (. .))
  - id: 11
    sentence: Clara thanked the man who answered *politely*.
    tree: |
      (S (NP (NNP Clara)) (VP (VBD thanked) (NP (DT the) (NN man) (SBAR (WHNP (WP who)) (S (NP (-NONE- *T*))
        (VP (VBD answered) (ADVP (RB politely))))))) (. .))
  - id: 12
    sentence: The witness denied driving *angrily*.
    tree: |
      (S (NP (DT The) (NN witness)) (VP (VBD denied) (S (NP (-NONE- *)) (VP (VBG driving) (ADVP (RB angrily)))))
        (. .))
