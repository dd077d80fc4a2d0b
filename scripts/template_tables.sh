#!/bin/sh
# Reruns TEMPLATE's Tables 3 to 5 with the adapter recipe. Run it from the project's root, after
# `spacy project run convert`. If it is killed, run it again: every step resumes.
set -eu
GPU=${GPU:--1}

train() { # KIND RUN [OVERRIDE...]
    kind=$1 run=$2
    shift 2
    spacy-temporal train "configs/template/$kind.cfg" --gpu-id "$GPU" -o "$folder/$run" \
        --recipe "configs/template/adapter-$benchmark.cfg" "$@"
}

teach() { # NAME TEMPLATES [OVERRIDE...]
    name=$1 templates=$2
    shift 2
    train teacher "teacher-$name" --vars.templates "$templates" "$@"
    spacy-temporal extract-knowledge "$folder/teacher-$name/model-best" --gpu-id "$GPU" \
        -o "$folder/knowledge-$name"
}

student() { # LOSS TEACHER BETA SEED
    train student "student-$1-$2-b$3-seed$4" --vars.loss "$1" --vars.templates "${2%%-*}" \
        --vars.beta "$3" --system.seed "$4" \
        --paths.teacher "$folder/teacher-$2/model-best" --paths.knowledge "$folder/knowledge-$2"
}

plain() { # SEED
    train student "student-plain-seed$1" --vars.loss none --system.seed "$1"
}

for benchmark in tbdense matres; do
    folder=work/template/adapter-$benchmark
    teach fine fine
    if [ $benchmark = tbdense ]; then
        teach coarse coarse
        # The search for beta, and for the teachers' length.
        teach fine-150 fine --recipe.teacher_steps 150
        teach coarse-150 coarse --recipe.teacher_steps 150
        for beta in 10 100 1000; do
            student c-mse fine-150 $beta 0
        done
        student c-mse coarse-150 100 0
        for seed in 0 1 2; do
            plain $seed
            student mse fine 100 $seed
            student c-mse coarse 100 $seed
            student c-mse fine 100 $seed
        done
    else
        plain 0
        student c-mse fine 100 0
    fi
    for split in dev test; do
        spacy-temporal compare-students "$folder"/student-*-seed? --split $split --gpu-id "$GPU" \
            -o "work/metrics/template-$benchmark-$split.json"
    done
done
