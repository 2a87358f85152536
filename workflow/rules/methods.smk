rule evaluate:
    """Every method but the paper's three, whose stages have rules of their own."""
    input:
        windows=WINDOWS,
        audio=lambda wildcards: source(wildcards).audio,
    output:
        predictions=f"{STAGE}/predictions/{{method}}.csv",
    log:
        f"{LOGS}/{{machine}}/{{method}}.log",
    wildcard_constraints:
        method=one_of(name for name in METHODS if name not in PAPERS_METHODS),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb_per_hour=200, minutes_per_hour=3),
    params:
        settings=method_settings(),
        files=audio_digest,
        network=method_files,
        code=code("methods/evaluate"),
    shell:
        "script methods/evaluate --settings {params.settings:q} --method {wildcards.method:q} "
        "--windows {input.windows:q} --predictions {output.predictions:q} 2> {log:q}"
