rule sweep:
    """One difficulty of the synthetic spectrograms, with the seeds of Table 1."""
    output:
        f"{RESULTS}/stages/sweep/{{setting}}={{value}}.csv",
    log:
        f"{LOGS}/sweep_{{setting}}={{value}}.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("synthetic", "window_s", "train_s", "svd", "kmeans", "svm", "frame_svm", "seeds"),
        code=code("sweep/point"),
    shell:
        "script sweep/point --settings {params.settings:q} --setting {wildcards.setting:q} "
        "--value {wildcards.value:q} --output {output:q} 2> {log:q}"


rule sweep_default:
    """Most panels pass through the default difficulty, which Table 1 has already run."""
    input:
        predictions=expand(f"{STAGE}/predictions/{{method}}.csv", machine=SYNTHETIC, method=PAPERS_METHODS),
    output:
        f"{RESULTS}/stages/sweep/default.csv",
    log:
        f"{LOGS}/sweep_default.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        code=code("sweep/default_point"),
    shell:
        "script sweep/default_point --predictions {input.predictions:q} --output {output:q} 2> {log:q}"


rule plot_sweep:
    """Where each method breaks."""
    input:
        parts=[sweep_point(setting, value) for setting, value in SWEPT],
    output:
        table=f"{RESULTS}/tables/sweep.csv",
        figure=figure("synthetic_sweep", "sweep", "Figures", figure="Synthetic difficulty"),
    log:
        f"{LOGS}/plot_sweep.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        swept=[setting for setting, _ in SWEPT],
        tried=[value for _, value in SWEPT],
        code=code("sweep/plot_sweep"),
    shell:
        "script sweep/plot_sweep --parts {input.parts:q} --swept {params.swept:q} --values {params.tried:q} "
        "--table {output.table:q} --figure {output.figure:q} 2> {log:q}"
