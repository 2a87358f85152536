# Figure 1 shows the first machine that has audio; Figures 2 and 3 show the first of all.
FIRST_AUDIO, FIRST = next(iter([*AUDIO_MACHINES, *MACHINES])), next(iter(MACHINES))


rule plot_denoising:
    """Figure 1."""
    input:
        windows=expand(WINDOWS, machine=FIRST_AUDIO),
    output:
        figure("figure1_denoising", "denoising", "Figures", figure="Figure 1: denoising"),
    log:
        f"{LOGS}/plot_denoising.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: MACHINES[FIRST_AUDIO].name,
        origin=origin_caption([FIRST_AUDIO]),
        code=code("figures/plot_denoising"),
    shell:
        "script figures/plot_denoising --machine={params.name:q} --windows {input.windows:q} "
        "--figure {output:q} 2> {log:q}"


rule plot_clusters:
    """Figures 2 and 3."""
    input:
        windows=expand(WINDOWS, machine=FIRST),
        source=frame_source_of(FIRST),
        stages=expand([*rules.svd.output, *rules.kmeans.output, *rules.histogram.output], machine=FIRST),
    output:
        clusters=figure("figure2_clusters", "clusters", "Figures", figure="Figure 2: clusters"),
        histograms=figure("figure3_histograms", "histograms", "Figures", figure="Figure 3: histograms"),
    log:
        f"{LOGS}/plot_clusters.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb_per_hour=200),
    params:
        settings=settings("stft"),
        name=lambda wildcards: MACHINES[FIRST].name,
        origin=origin_caption([FIRST]),
        code=code("figures/plot_clusters"),
    shell:
        "script figures/plot_clusters --settings {params.settings:q} --machine={params.name:q} "
        "--windows {input.windows:q} --source {input.source:q} --stages {input.stages:q} "
        "--clusters {output.clusters:q} --histograms {output.histograms:q} 2> {log:q}"


rule plot_accuracy:
    """The chart of Table 1."""
    input:
        accuracy=rules.accuracy.output.accuracy,
    output:
        figure("table1_accuracy", "accuracy", "Figures", figure="Table 1 as a chart"),
    log:
        f"{LOGS}/plot_accuracy.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        code=code("figures/plot_accuracy"),
    shell:
        "script figures/plot_accuracy --accuracy {input.accuracy:q} --figure {output:q} 2> {log:q}"


rule plot_singular_values:
    """The evidence for the choice of R."""
    input:
        svd=rules.svd.output[0],
    output:
        figure(
            "machines/{machine}/singular_values",
            "singular_values",
            "Machines",
            machine="{machine}",
            result="singular values",
        ),
    log:
        f"{LOGS}/{{machine}}/plot_singular_values.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: source(wildcards).name,
        origin=lambda wildcards: origin_caption([wildcards.machine]),
        code=code("figures/plot_singular_values"),
    shell:
        "script figures/plot_singular_values --machine={params.name:q} --svd {input.svd:q} "
        "--figure {output:q} 2> {log:q}"


rule plot_predictions:
    """What each method got wrong, and when."""
    input:
        windows=WINDOWS,
        spectrogram=lambda wildcards: source(wildcards).audio if is_synthetic(wildcards.machine) else [],
        predictions=machine_predictions,
    output:
        matrices=figure(
            "machines/{machine}/confusion",
            "confusion",
            "Machines",
            machine="{machine}",
            result="confusion matrices",
        ),
        timeline=figure(
            "machines/{machine}/timeline",
            "timeline",
            "Machines",
            machine="{machine}",
            result="labels over time",
        ),
    log:
        f"{LOGS}/{{machine}}/plot_predictions.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: source(wildcards).name,
        origin=lambda wildcards: origin_caption([wildcards.machine]),
        code=code("figures/plot_predictions"),
    shell:
        "script figures/plot_predictions --machine={params.name:q} --windows {input.windows:q} "
        "--spectrogram {input.spectrogram:q} --predictions {input.predictions:q} "
        "--matrices {output.matrices:q} --timeline {output.timeline:q} 2> {log:q}"


rule reference:
    """For maintainers: keep this run's small tables and main figures, which a test compares with."""
    input:
        rules.accuracy.output.accuracy,
        rules.accuracy.output.ours[1],
        rules.accuracy.output.both[1],
        rules.accuracy.output.means,
        rules.compare.output.overall,
        rules.claims.output[1],
        rules.pauses.output,
        rules.plot_sweep.output.table,
        rules.plot_sweep.output.figure[0],
        rules.plot_accuracy.output[0],
        rules.plot_denoising.output[0],
        rules.plot_clusters.output.clusters[0],
        rules.plot_clusters.output.histograms[0],
    log:
        f"{LOGS}/reference.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        folder=f"{RESULTS}/reference",
    shell:
        "(mkdir -p {params.folder:q} && cp {input:q} {params.folder:q}) 2> {log:q}"
