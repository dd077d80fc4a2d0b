title: spacy-temporal
description: >-
  Fetches and converts the corpora, trains every component, and evaluates. docs/training.md
  explains the steps. Set a variable like this: spacy project run all . --vars.gpu 0

vars:
  # A folder of NAME.tar.gz, to use instead of the pinned repositories.
  archives: ""
  # The GPU for every step, or -1 for the CPU.
  gpu: -1
  # What `evaluate` scores, `package` packs and `fast` learns from: base, fast or a folder.
  model: base
  # How much of LitBank (samples) and of GAP (pronouns) to take for train, dev and test.
  litbank: 80 10 10
  gap: 800 150 400
  # The length of each teacher's run, for the shipped encoder.
  teacher_steps: 250
  # The length of the last run of `fast`, which tunes every part together.
  fast_joint_steps: 3600
  # TEMPLATE's own experiment. The recipe is adapter or paper, the benchmark tbdense or matres.
  recipe: adapter
  benchmark: tbdense
  templates: fine
  loss: c-mse
  alpha: 1.0
  # The paper's beta is about 1000, which drowns the cross-entropy in the adapter recipe.
  beta: 100.0
  seed: 0

directories: [assets, configs, work]

workflows:
  evaluate: [fetch, convert, convert-people, score, score-passages, score-happenings]
  all:
    - fetch
    - convert
    - train-plain
    - train-teachers
    - train-temporal
    - train-start-relations
    - train-roles
    - convert-people
    - train-people
    - convert-places
    - train-places
    - convert-whereabouts
    - train-spatial-teachers
    - train-spatial
    - train-spatial-svm
    - train-time-links
    - train-dates
    - convert-order
    - train-order
    - convert-entries
    - train-entries
    - convert-stays
    - train-stays
    - train-jointly
    - fit-happenings
    - assemble
    - score-trained
  fast:
    - fetch
    - convert
    - convert-for-fast
    - distil
    - train-fast-heads
    - convert-people
    - train-fast-people
    - train-fast-places
    - train-fast-entries
    - train-fast-stays
    - train-fast-order
    - train-fast-jointly
    - assemble-fast
  template: [fetch, convert, teacher, knowledge, student, score-student]

commands:
  - name: fetch
    help: Fetch the public corpora, and verify them
    script:
      - python -m spacy_temporal fetch --archives "${vars.archives}"
    no_skip: true

  - name: convert
    help: Convert TempEval-3, MATRES, TB-Dense, PropBank EWT, tdg and WikiWars to DocBins
    script:
      - python -m spacy_temporal convert
    deps: [work/raw, assets/narratives, assets/orders, assets/passages, spacy_temporal/sections, spacy_temporal/corpora]
    outputs: [work/corpus/temporal, work/corpus/narratives, work/corpus/ranks, work/corpus/roles, work/corpus/time_links, work/corpus/dates]

  - name: train-plain
    help: Tune the encoder for events, times and both relation schemes
    script:
      - python -m spacy_temporal train configs/temporal.cfg -o work/training/plain --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal, work/corpus/narratives, configs/temporal.cfg]
    # `train` does its own skipping: it resumes a run, or restarts it if its config or data changed.
    no_skip: true

  - name: train-teachers
    help: From that encoder, train TEMPLATE's teacher for each scheme, and cache its event states
    script:
      - >-
        python -m spacy_temporal train configs/template/teacher.cfg --recipe configs/template/adapter-matres.cfg
        --recipe.teacher_steps ${vars.teacher_steps} --paths.weights work/training/plain/model-best
        --vars.layers [9,10,11,12] -o work/training/teacher-matres --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal extract-knowledge work/training/teacher-matres/model-best --sample 1500
        -o work/training/knowledge-matres --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/template/teacher.cfg --recipe configs/template/adapter-tbdense.cfg
        --recipe.teacher_steps ${vars.teacher_steps} --paths.weights work/training/plain/model-best
        --vars.layers [9,10,11,12] -o work/training/teacher-tbdense --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal extract-knowledge work/training/teacher-tbdense/model-best --sample 1200
        -o work/training/knowledge-tbdense --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal, work/training/plain/model-best]
    no_skip: true

  - name: train-temporal
    help: Tune that encoder's top layers further, on the teachers' states and the ranked passages too
    script:
      - >-
        python -m spacy_temporal train configs/temporal.cfg --recipe configs/taught.cfg
        -o work/training/temporal --gpu-id ${vars.gpu}
    deps: [work/training/plain/model-best, work/training/knowledge-matres, work/training/knowledge-tbdense]
    no_skip: true

  - name: train-start-relations
    help: Train the start relation's head further on the frozen encoder
    script:
      - python -m spacy_temporal train configs/start_relations.cfg -o work/training/start-relations --gpu-id ${vars.gpu}
    deps: [work/corpus/ranks, work/training/temporal/model-best, configs/start_relations.cfg]
    no_skip: true

  - name: train-roles
    help: Train the role labeller on the frozen encoder
    script:
      - python -m spacy_temporal train configs/roles.cfg -o work/training/roles --gpu-id ${vars.gpu}
    deps: [work/corpus/roles, work/training/temporal/model-best, configs/roles.cfg]
    no_skip: true

  - name: convert-people
    help: Convert GUM, the passages, and samples of LitBank and GAP, for who is who
    script:
      - python -m spacy_temporal convert-people --litbank ${vars.litbank} --gap ${vars.gap}
    deps: [work/raw, assets/passages, spacy_temporal/corpora]
    outputs: [work/corpus/people]

  - name: train-people
    help: Train who is who on the frozen encoder
    script:
      - python -m spacy_temporal train configs/people.cfg -o work/training/people --gpu-id ${vars.gpu}
    deps: [work/corpus/people, work/training/temporal/model-best, configs/people.cfg]
    no_skip: true

  - name: convert-whereabouts
    help: Join the whereabouts labels to their texts, with predicted roles, people and places
    script:
      - >-
        python -m spacy_temporal assemble work/training/temporal/model-best work/training/roles/model-best
        work/training/people/model-best work/training/places/model-best
        -o work/training/before-spatial --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal convert-whereabouts work/training/before-spatial --cache work/states --gpu-id ${vars.gpu}
    deps:
      - work/raw
      - assets/passages
      - assets/whereabouts
      - work/training/roles/model-best
      - work/training/people/model-best
      - work/training/places/model-best
      - spacy_temporal/corpora
    outputs: [work/corpus/whereabouts]

  - name: train-spatial-teachers
    help: Train a slow and a light whereabouts classifier, and have them answer the pairs that have no label
    script:
      - >-
        python -m spacy_temporal train configs/spatial.cfg --recipe configs/spatial_teacher.cfg
        -o work/training/spatial-teacher --gpu-id ${vars.gpu}
      - python -m spacy_temporal train configs/spatial.cfg -o work/training/spatial-plain --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal complete-whereabouts work/training/spatial-teacher/model-best
        work/training/spatial-plain/model-best --cache work/states --gpu-id ${vars.gpu}
    deps: [work/corpus/whereabouts, work/training/temporal/model-best, configs/spatial_teacher.cfg]
    no_skip: true

  - name: train-spatial
    help: Train the whereabouts classifier on the frozen encoder, from the labels and the teachers' answers
    script:
      - >-
        python -m spacy_temporal train configs/spatial.cfg --recipe configs/spatial_taught.cfg
        -o work/training/spatial --gpu-id ${vars.gpu}
    deps: [work/corpus/whereabouts, work/training/temporal/model-best, configs/spatial.cfg]
    no_skip: true

  - name: train-spatial-svm
    help: Fit Vempala and Blanco's SVMs
    script:
      - python -m spacy_temporal train configs/spatial_svm.cfg -o work/training/spatial-svm
    deps: [work/corpus/whereabouts, configs/spatial_svm.cfg]
    no_skip: true

  - name: train-time-links
    help: Train the link from each event to its time on the frozen encoder
    script:
      - python -m spacy_temporal train configs/time_links.cfg -o work/training/time-links --gpu-id ${vars.gpu}
    deps: [work/corpus/time_links, work/training/temporal/model-best, configs/time_links.cfg]
    no_skip: true

  - name: convert-places
    help: Convert the passages, travel-places, GUM and LitBank to mentions of places
    script:
      - python -m spacy_temporal convert-places
    deps: [work/raw, assets/passages, spacy_temporal/corpora]
    outputs: [work/corpus/places]

  - name: train-places
    help: Train the tagger of places on the frozen encoder
    script:
      - python -m spacy_temporal train configs/places.cfg -o work/training/places --gpu-id ${vars.gpu}
    deps: [work/corpus/places, work/training/temporal/model-best, configs/places.cfg]
    no_skip: true

  - name: convert-entries
    help: Join the passages' labelled entries to their texts, with predicted events
    script:
      - python -m spacy_temporal convert-entries work/training/temporal/model-best --cache work/states --gpu-id ${vars.gpu}
    deps: [work/raw, assets/passages, work/training/temporal/model-best, spacy_temporal/training/entries.py]
    outputs: [work/corpus/entries]

  - name: train-entries
    help: Train which events make a chronology's entries on the frozen encoder
    script:
      - python -m spacy_temporal train configs/entries.cfg -o work/training/entries --gpu-id ${vars.gpu}
    deps: [work/corpus/entries, work/training/temporal/model-best, configs/entries.cfg]
    no_skip: true

  - name: train-dates
    help: Train the choice of times' values, and on those values the story's clock
    script:
      - python -m spacy_temporal train configs/time_anchors.cfg -o work/training/time-anchors
      - >-
        python -m spacy_temporal assemble work/training/temporal/model-best work/training/time-anchors/model-best
        -o work/training/before-clock --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal convert-clock work/training/before-clock --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal train configs/story_clock.cfg -o work/training/story-clock --gpu-id ${vars.gpu}
    deps: [work/corpus/dates, work/training/temporal/model-best, configs/time_anchors.cfg, configs/story_clock.cfg]
    no_skip: true

  - name: convert-order
    help: Join the labelled order of distant events to predicted dates and relations
    script:
      - >-
        python -m spacy_temporal assemble work/training/start-relations/model-best work/training/temporal/model-best
        work/training/roles/model-best work/training/time-links/model-best work/training/time-anchors/model-best work/training/story-clock/model-best
        -o work/training/before-order --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal convert-order work/training/before-order --cache work/states --gpu-id ${vars.gpu}
    deps: [work/raw, assets/orders, assets/passages, work/training/story-clock/model-best, work/training/time-links/model-best]
    outputs: [work/corpus/order]

  - name: train-order
    help: Train the order of distant events on the frozen encoder
    script:
      - python -m spacy_temporal train configs/order.cfg -o work/training/order --gpu-id ${vars.gpu}
    deps: [work/corpus/order, work/training/temporal/model-best, configs/order.cfg]
    no_skip: true

  - name: convert-stays
    help: Join the passages' labelled stays to their texts, with predicted roles, people and places
    script:
      - >-
        python -m spacy_temporal assemble work/training/temporal/model-best work/training/roles/model-best
        work/training/people/model-best work/training/places/model-best
        -o work/training/before-stays --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal convert-stays work/training/before-stays --cache work/states --gpu-id ${vars.gpu}
    deps:
      - assets/passages
      - work/training/roles/model-best
      - work/training/people/model-best
      - work/training/places/model-best
      - spacy_temporal/corpora/stays.py
    outputs: [work/corpus/stays]

  - name: train-stays
    help: Train who is at each mention of a place on the frozen encoder
    script:
      - python -m spacy_temporal train configs/stays.cfg -o work/training/stays --gpu-id ${vars.gpu}
    deps: [work/corpus/stays, work/training/temporal/model-best, configs/stays.cfg]
    no_skip: true

  - name: train-jointly
    help: Tune the encoder and every head together, with the teachers' loss kept
    script:
      - >-
        python -m spacy_temporal assemble work/training/start-relations/model-best work/training/temporal/model-best
        work/training/roles/model-best work/training/spatial/model-best work/training/time-links/model-best work/training/people/model-best
        work/training/places/model-best work/training/time-anchors/model-best work/training/story-clock/model-best
        work/training/order/model-best work/training/entries/model-best work/training/stays/model-best
        -o work/training/before-joint --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train work/training/before-joint/config.cfg --recipe configs/joint.cfg
        --paths.weights work/training/before-joint -o work/training/joint --gpu-id ${vars.gpu}
    deps: [work/training/stays/model-best, configs/joint.cfg]
    no_skip: true

  - name: fit-happenings
    help: Fit on ECB+ the weights that `collect` ships as collection/weights.json
    script:
      - python -m spacy_temporal fit-happenings -o work/training/happenings/weights.json
    deps: [work/raw, spacy_temporal/collection, spacy_temporal/training/happenings.py]
    outputs: [work/training/happenings/weights.json]

  - name: assemble
    help: Gather the components into work/model, and with the SVMs into work/model-svm
    script:
      - >-
        python -m spacy_temporal assemble work/training/joint/model-best --blend work/training/before-joint --blend-share 0.4
        -o work/model --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal assemble work/training/spatial-svm/model-best work/model
        -o work/model-svm --cache work/states --gpu-id ${vars.gpu}
    deps: [work/training/joint/model-best, work/training/spatial-svm/model-best]
    no_skip: true

  - name: score
    help: Score vars.model on the test sets
    script:
      - python -m spacy_temporal evaluate "${vars.model}" --cache work/states -o work/metrics/model.json --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal, work/corpus/roles]
    no_skip: true

  - name: score-passages
    help: Score vars.model's dates, entries and stays on the test passages
    script:
      - python -m spacy_temporal evaluate-passages "${vars.model}" --cache work/states -o work/metrics/passages.json --gpu-id ${vars.gpu}
    deps: [work/raw, assets/passages]
    no_skip: true

  - name: score-happenings
    help: Score the joining of happenings across documents on ECB+, given events and from raw text
    script:
      - python -m spacy_temporal evaluate-happenings "${vars.model}" --cache work/states -o work/metrics/happenings.json --gpu-id ${vars.gpu}
    deps: [work/raw]
    no_skip: true

  - name: score-trained
    help: Score the two models that `assemble` made
    script:
      - python -m spacy_temporal evaluate work/model --cache work/states -o work/metrics/trained.json --gpu-id ${vars.gpu}
      - python -m spacy_temporal evaluate work/model-svm --cache work/states -o work/metrics/trained-svm.json --gpu-id ${vars.gpu}
    deps: [work/model, work/model-svm]
    no_skip: true

  - name: convert-for-fast
    help: Split the unlabelled texts into sentences, and have vars.model answer the whereabouts that have no label
    script:
      - python -m spacy_temporal convert-unlabelled
      - python -m spacy_temporal convert-whereabouts "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal complete-whereabouts "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
    deps: [work/raw, assets/whereabouts, spacy_temporal/corpora]
    outputs: [work/corpus/unlabelled, work/corpus/whereabouts]

  - name: distil
    help: Distil vars.model's encoder, events, times, relations and roles into a small model
    script:
      - >-
        python -m spacy_temporal train configs/fast.cfg --paths.teacher "${vars.model}"
        -o work/training/fast --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal, work/corpus/roles, work/corpus/unlabelled, configs/fast.cfg]
    no_skip: true

  - name: train-fast-heads
    help: Train start relations, whereabouts, time links and dates on the small model's frozen encoder
    script:
      - >-
        python -m spacy_temporal train configs/start_relations.cfg --paths.encoder work/training/fast/model-best
        --components.start_relations.model.tok2vec.layers [-3,-1] -o work/training/fast-start-relations --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/spatial.cfg --recipe configs/fast_spatial.cfg
        -o work/training/fast-spatial --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/time_links.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-time-links --gpu-id ${vars.gpu}
      - python -m spacy_temporal train configs/time_anchors.cfg -o work/training/time-anchors
      - python -m spacy_temporal convert-clock "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/story_clock.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-story-clock --gpu-id ${vars.gpu}
    deps: [work/corpus/whereabouts, work/corpus/time_links, work/training/fast/model-best]
    no_skip: true

  - name: train-fast-people
    help: Train who is who on the small model's frozen encoder
    script:
      - >-
        python -m spacy_temporal train configs/people.cfg --recipe configs/fast_people.cfg
        -o work/training/fast-people --gpu-id ${vars.gpu}
    deps: [work/corpus/people, work/training/fast/model-best, configs/people.cfg]
    no_skip: true

  - name: train-fast-places
    help: Train the tagger of places on the small model's frozen encoder
    script:
      - python -m spacy_temporal convert-places
      - >-
        python -m spacy_temporal train configs/places.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-places --gpu-id ${vars.gpu}
    deps: [assets/passages, work/training/fast/model-best, configs/places.cfg]
    no_skip: true

  - name: train-fast-entries
    help: Train entries on the small model's frozen encoder
    script:
      - python -m spacy_temporal convert-entries "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/entries.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-entries --gpu-id ${vars.gpu}
    deps: [assets/passages, work/training/fast/model-best, configs/entries.cfg]
    no_skip: true

  - name: train-fast-stays
    help: Train stays on the small model's frozen encoder
    script:
      - python -m spacy_temporal convert-stays "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/stays.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-stays --gpu-id ${vars.gpu}
    deps: [assets/passages, work/training/fast/model-best, configs/stays.cfg]
    no_skip: true

  - name: train-fast-order
    help: Train the order of distant events on the small model's frozen encoder
    script:
      - python -m spacy_temporal convert-order "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train configs/order.cfg --paths.encoder work/training/fast/model-best
        -o work/training/fast-order --gpu-id ${vars.gpu}
    deps: [assets/passages, work/training/fast/model-best, configs/order.cfg]
    no_skip: true

  - name: train-fast-jointly
    help: Tune the small encoder and every head together, on their labels and on vars.model's answers
    script:
      - python -m spacy_temporal teach-excerpts "${vars.model}" --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal assemble work/training/fast-start-relations/model-best
        work/training/fast/model-best work/training/fast-spatial/model-best
        work/training/time-anchors/model-best work/training/fast-story-clock/model-best
        work/training/fast-time-links/model-best work/training/fast-entries/model-best
        work/training/fast-stays/model-best work/training/fast-people/model-best
        work/training/fast-places/model-best work/training/fast-order/model-best
        -o work/training/fast-before-joint --cache work/states --gpu-id ${vars.gpu}
      - >-
        python -m spacy_temporal train work/training/fast-before-joint/config.cfg --recipe configs/joint.cfg
        --recipe configs/fast_joint.cfg --paths.weights work/training/fast-before-joint
        --paths.teacher "${vars.model}" --training.max_steps ${vars.fast_joint_steps}
        -o work/training/fast-joint --gpu-id ${vars.gpu}
    deps: [work/training/fast-spatial/model-best, work/training/fast-stays/model-best, configs/joint.cfg, configs/fast_joint.cfg]
    no_skip: true

  - name: assemble-fast
    help: Gather the small model into work/model-fast, and score it
    script:
      - >-
        python -m spacy_temporal assemble work/training/fast-joint/model-best --blend work/training/fast-before-joint
        -o work/model-fast --cache work/states --gpu-id ${vars.gpu}
      - python -m spacy_temporal evaluate work/model-fast --cache work/states -o work/metrics/fast.json --gpu-id ${vars.gpu}
    deps: [work/training/fast-joint/model-best]
    no_skip: true

  - name: package
    help: Build the wheels of vars.model and of the plugin, in work/packages
    script:
      - python -m spacy_temporal package "${vars.model}" -o work/packages
      - python -m build --wheel --outdir work/packages
    no_skip: true

  - name: spatial-tables
    help: Rerun Vempala and Blanco's Tables 5 to 7
    script:
      - python -m spacy_temporal spatial-tables -o work/metrics/spatial-tables.json
    deps: [work/corpus/whereabouts]
    no_skip: true

  - name: teacher
    help: Train TEMPLATE's Knowledge Encoder on the Enhanced Data-set
    script:
      - >-
        python -m spacy_temporal train configs/template/teacher.cfg
        --recipe configs/template/${vars.recipe}-${vars.benchmark}.cfg --vars.templates ${vars.templates}
        -o work/template/${vars.recipe}-${vars.benchmark}/teacher-${vars.templates} --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal]
    no_skip: true

  - name: knowledge
    help: Cache the teacher's event states
    script:
      - >-
        python -m spacy_temporal extract-knowledge
        work/template/${vars.recipe}-${vars.benchmark}/teacher-${vars.templates}/model-best
        -o work/template/${vars.recipe}-${vars.benchmark}/knowledge-${vars.templates} --gpu-id ${vars.gpu}
    no_skip: true

  - name: student
    help: Train a student on that knowledge, or with vars.loss = none the plain classifier
    script:
      - >-
        python -m spacy_temporal train configs/template/student.cfg
        --recipe configs/template/${vars.recipe}-${vars.benchmark}.cfg --vars.templates ${vars.templates}
        --vars.loss ${vars.loss} --vars.alpha ${vars.alpha} --vars.beta ${vars.beta} --system.seed ${vars.seed}
        --paths.teacher work/template/${vars.recipe}-${vars.benchmark}/teacher-${vars.templates}/model-best
        --paths.knowledge work/template/${vars.recipe}-${vars.benchmark}/knowledge-${vars.templates}
        -o work/template/${vars.recipe}-${vars.benchmark}/student-${vars.loss}-${vars.templates}-a${vars.alpha}-b${vars.beta}-seed${vars.seed}
        --gpu-id ${vars.gpu}
    deps: [work/corpus/temporal]
    no_skip: true

  - name: score-student
    help: Score that student on the test set
    script:
      - >-
        python -m spacy_temporal compare-students --gpu-id ${vars.gpu}
        work/template/${vars.recipe}-${vars.benchmark}/student-${vars.loss}-${vars.templates}-a${vars.alpha}-b${vars.beta}-seed${vars.seed}
    no_skip: true
