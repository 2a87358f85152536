rule denoise:
    """Section 3.1."""
    input:
        audio=lambda wildcards: source(wildcards).audio,
        listing=rules.list_audio.output[0],
    output:
        folder=directory(f"{STAGE}/denoised"),
    log:
        f"{LOGS}/{{machine}}/denoise.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("denoise", stft=pick(SETTINGS["stft"], "rate_hz")),
        files=audio_digest,
        code=code("paper/denoise"),
    shell:
        "script paper/denoise --settings {params.settings:q} --listing {input.listing:q} "
        "--folder {output.folder:q} 2> {log:q}"


rule stft:
    """Section 3.2."""
    input:
        windows=WINDOWS,
        source=frame_source,
    output:
        f"{STAGE}/stft.npz",
    log:
        f"{LOGS}/{{machine}}/stft.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(minutes_per_hour=2),
    params:
        settings=settings("stft"),
        code=code("paper/stft"),
    shell:
        "script paper/stft --settings {params.settings:q} --windows {input.windows:q} "
        "--source {input.source:q} --output {output:q} 2> {log:q}"


rule svd:
    """Section 3.2."""
    input:
        stft=rules.stft.output[0],
    output:
        f"{STAGE}/svd.npz",
    log:
        f"{LOGS}/{{machine}}/svd.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("svd"),
        code=code("paper/svd"),
    shell:
        "script paper/svd --settings {params.settings:q} --stft {input.stft:q} --output {output:q} "
        "2> {log:q}"


rule kmeans:
    """Section 3.3."""
    input:
        windows=WINDOWS,
        source=frame_source,
        svd=rules.svd.output[0],
    output:
        f"{STAGE}/kmeans.npz",
    log:
        f"{LOGS}/{{machine}}/kmeans.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb_per_hour=200, minutes_per_hour=5),
    params:
        settings=settings("stft", "kmeans"),
        code=code("paper/kmeans"),
    shell:
        "script paper/kmeans --settings {params.settings:q} --windows {input.windows:q} "
        "--source {input.source:q} --svd {input.svd:q} --output {output:q} 2> {log:q}"


rule histogram:
    """Section 3.3."""
    input:
        windows=WINDOWS,
        source=frame_source,
        svd=rules.svd.output[0],
        kmeans=rules.kmeans.output[0],
    output:
        f"{STAGE}/histogram.npz",
    log:
        f"{LOGS}/{{machine}}/histogram.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(minutes_per_hour=2),
    params:
        settings=settings("stft"),
        code=code("paper/histogram"),
    shell:
        "script paper/histogram --settings {params.settings:q} --windows {input.windows:q} "
        "--source {input.source:q} --svd {input.svd:q} --kmeans {input.kmeans:q} --output {output:q} "
        "2> {log:q}"


rule svm:
    """Section 3.4."""
    input:
        windows=WINDOWS,
        histogram=rules.histogram.output[0],
    output:
        model=f"{STAGE}/svm.npz",
        predictions=f"{STAGE}/predictions/cluster_histogram.csv",
    log:
        f"{LOGS}/{{machine}}/svm.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=1500),
    params:
        settings=settings("svm"),
        code=code("paper/svm"),
    shell:
        "script paper/svm --settings {params.settings:q} --windows {input.windows:q} "
        "--histogram {input.histogram:q} --model {output.model:q} "
        "--predictions {output.predictions:q} 2> {log:q}"
