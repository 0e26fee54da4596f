# The items of rc_attachment.yaml, translated by a language model. The trees are model-labelled.
version: 1
title: Relative clause attachment in Spanish
source: After Cuetos & Mitchell (1988)
treebank: cess-esp
scheme: cess-esp   # Penn's names, but clauses have no VP; see docs/schemes.md
readings:
  low:  {anchor: NP, site: 1, path: SBAR}   # la actriz estaba en el balcón
  high: {anchor: NP, site: 2, path: SBAR}   # el criado
predict: [high > low]   # as Spanish readers do
items:
  - id: 1
    sentence: El criado de la actriz *que* estaba en el balcón murió.
    tree: |
      (S (NP (DT El) (NN criado) (PP (IN de) (NP (DT la) (NN actriz) (SBAR (WHNP (WP que)) (VBF estaba) (PP (IN en)
        (NP (DT el) (NN balcón))))))) (VBF murió) (. .))
  - id: 2
    sentence: Alguien conoció a la tía del niño *que* canta.
    tree: |
      (S (NP (PRP Alguien)) (VBF conoció) (PP (IN a) (NP (DT la) (NN tía) (PP (IN del) (NP (NN niño)
        (SBAR (WHNP (WP que)) (VBF canta)))))) (. .))
  - id: 3
    sentence: Los vecinos de los granjeros *que* criaban abejas protestaron.
    tree: |
      (S (NP (DT Los) (NNS vecinos) (PP (IN de) (NP (DT los) (NNS granjeros) (SBAR (WHNP (WP que)) (VBF criaban)
        (NP (NNS abejas)))))) (VBF protestaron) (. .))
  - id: 4
    sentence: El joven ayudante de la dentista *que* hablaba griego dimitió.
    tree: |
      (S (NP (DT El) (ADJP (JJ joven)) (NN ayudante) (PP (IN de) (NP (DT la) (NN dentista) (SBAR (WHNP (WP que))
        (VBF hablaba) (NP (NN griego)))))) (VBF dimitió) (. .))
  - id: 5
    sentence: Un primo de la famosa pintora *que* vivía lejos telefoneó.
    tree: |
      (S (NP (DT Un) (NN primo) (PP (IN de) (NP (DT la) (ADJP (JJ famosa)) (NN pintora) (SBAR (WHNP (WP que))
        (VBF vivía) (ADVP (RB lejos)))))) (VBF telefoneó) (. .))
  - id: 6
    sentence: Nosotros hablamos con el abogado de la inquilina *que* llegó tarde.
    tree: |
      (S (NP (PRP Nosotros)) (VBF hablamos) (PP (IN con) (NP (DT el) (NN abogado) (PP (IN de) (NP (DT la)
        (NN inquilina) (SBAR (WHNP (WP que)) (VBF llegó) (ADVP (RB tarde))))))) (. .))
  - id: 7
    sentence: Tras el almuerzo, el chófer de la ministra *que* tenía fiebre salió.
    tree: |
      (S (PP (IN Tras) (NP (DT el) (NN almuerzo))) (, ,) (NP (DT el) (NN chófer) (PP (IN de) (NP (DT la)
        (NN ministra) (SBAR (WHNP (WP que)) (VBF tenía) (NP (NN fiebre)))))) (VBF salió) (. .))
  - id: 8
    sentence: La policía ha interrogado al hermano de mi casero *que* tiene una furgoneta.
    tree: |
      (S (NP (DT La) (NN policía)) (VBF ha) (VBN interrogado) (PP (IN al) (NP (NN hermano) (PP (IN de) (NP (PRP$ mi)
        (NN casero) (SBAR (WHNP (WP que)) (VBF tiene) (NP (DT una) (NN furgoneta))))))) (. .))
  - id: 9
    sentence: Nadie elogió la portada del libro *que* ganó el premio.
    tree: |
      (S (NP (PRP Nadie)) (VBF elogió) (NP (DT la) (NN portada) (PP (IN del) (NP (NN libro) (SBAR (WHNP (WP que))
        (VBF ganó) (NP (DT el) (NN premio)))))) (. .))
  - id: 10
    sentence: Ana dijo que el entrenador de la nadadora *que* madrugaba pidió perdón.
    tree: |
      (S (NP (NNP Ana)) (VBF dijo) (SBAR (CS que) (NP (DT el) (NN entrenador) (PP (IN de) (NP (DT la) (NN nadadora)
        (SBAR (WHNP (WP que)) (VBF madrugaba))))) (VBF pidió) (NP (NN perdón))) (. .))
  - id: 11
    sentence: Dos amigos de los empleados bancarios *que* jugaban al ajedrez vinieron.
    tree: |
      (S (NP (CD Dos) (NNS amigos) (PP (IN de) (NP (DT los) (NNS empleados) (ADJP (JJ bancarios))
        (SBAR (WHNP (WP que)) (VBF jugaban) (PP (IN al) (NP (NN ajedrez))))))) (VBF vinieron) (. .))
  - id: 12
    sentence: Ellos invitarán a los alumnos de los profesores *que* descubrieron el cometa.
    tree: |
      (S (NP (PRP Ellos)) (VBF invitarán) (PP (IN a) (NP (DT los) (NNS alumnos) (PP (IN de) (NP (DT los)
        (NNS profesores) (SBAR (WHNP (WP que)) (VBF descubrieron) (NP (DT el) (NN cometa))))))) (. .))
