rule generate_clips:
    output:
        directory(f"{RESULTS}/data/generated_{{kind,clips|hits}}"),
    log:
        f"{LOGS}/generate_{{kind}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        code=code("lecture/generate_clips"),
    shell:
        "script lecture/generate_clips --kind {wildcards.kind} --folder {output:q} 2> {log:q}"


rule plot_neighbours:
    input:
        clips=lecture_sheet("clips"),
        audio=lecture_audio("clips"),
    output:
        space=figure("lecture/feature_space", "feature_space", "Lecture", figure="Feature space"),
        neighbours=figure("lecture/choosing_k", "choosing_k", "Lecture", figure="Choosing K"),
        table=f"{RESULTS}/tables/lecture.csv",
    log:
        f"{LOGS}/plot_neighbours.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(minutes_per_hour=5),
    params:
        settings=settings(*WINDOW_KEYS, "folds", "seeds", "knn"),
        name=lecture_name("clips"),
        files=lecture_digest("clips"),
        code=code("lecture/plot_neighbours"),
    shell:
        "script lecture/plot_neighbours --settings {params.settings:q} --clips={input.clips:q} --name={params.name:q} "
        "--space {output.space:q} --neighbours {output.neighbours:q} --table {output.table:q} 2> {log:q}"


rule plot_transcription:
    input:
        hits=lecture_sheet("hits"),
        audio=lecture_audio("hits"),
        track=LECTURE["track"] or [],
    output:
        figure("lecture/transcription", "transcription", "Lecture", figure="Transcription"),
    log:
        f"{LOGS}/plot_transcription.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings(*WINDOW_KEYS, "folds", "seeds", "knn"),
        name=lecture_name("hits"),
        files=lecture_digest("hits"),
        code=code("lecture/plot_transcription", "knn"),
    shell:
        "script lecture/plot_transcription --settings {params.settings:q} --hits={input.hits:q} --name={params.name:q} "
        "--track {input.track:q} --figure {output:q} 2> {log:q}"


rule lecture:
    input:
        rules.plot_neighbours.output,
        rules.plot_transcription.output,
