rule check:
    """Every problem with a machine's files comes out here, before its long jobs."""
    input:
        sheet=machine_sheet,
        audio=lambda wildcards: source(wildcards).audio,
        labels=lambda wildcards: source(wildcards).labels,
    output:
        windows=WINDOWS,
        summary=reported(
            f"{STAGE}/check.txt", "check", "Machines", machine="{machine}", result="labelled time"
        ),
    log:
        f"{LOGS}/{{machine}}/check.log",
    wildcard_constraints:
        machine=one_of(AUDIO_MACHINES),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings(*WINDOW_KEYS, "train_s", "seeds"),
        name=lambda wildcards: source(wildcards).name,
        rows=lambda wildcards: source(wildcards).rows_digest,
        origin=lambda wildcards: origin_caption([wildcards.machine]),
        code=code("check/check"),
    shell:
        "script check/check --settings {params.settings:q} --sheet {input.sheet:q} "
        "--machine={params.name:q} --windows {output.windows:q} --summary {output.summary:q} "
        "2> {log:q}"


rule list_audio:
    """Holds the denoiser back until the check passes. Labels and their settings are not watched,
    so that a change of them does not denoise everything again."""
    input:
        sheet=machine_sheet,
        audio=lambda wildcards: source(wildcards).audio,
    output:
        f"{STAGE}/audio.csv",
    log:
        f"{LOGS}/{{machine}}/list_audio.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=unwatched(settings(*WINDOW_KEYS)),
        name=lambda wildcards: source(wildcards).name,
        rows=audio_digest,
        code=code("check/list_audio"),
    shell:
        "script check/list_audio --settings {params.settings:q} --sheet {input.sheet:q} "
        "--machine={params.name:q} --output {output:q} 2> {log:q}"


rule split_synthetic:
    """The synthetic spectrogram has no audio to check."""
    input:
        labels=rules.synthesize.output.labels,
    output:
        windows=WINDOWS,
    log:
        f"{LOGS}/{{machine}}/split_synthetic.log",
    wildcard_constraints:
        machine=one_of([SYNTHETIC] if HAS_SYNTHETIC else []),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("window_s", "train_s", "seeds"),
        code=code("check/split_synthetic"),
    shell:
        "script check/split_synthetic --settings {params.settings:q} --labels {input.labels:q} "
        "--windows {output.windows:q} 2> {log:q}"
