HAS_PAUSES = "svm_filtered" in SETTINGS["methods"]
PAUSED = [name for name, own in MACHINES.items() if own.origin == "simulated" and HAS_PAUSES]


rule score:
    """Each activity's recall, with its interval."""
    input:
        predictions=machine_predictions,
    output:
        scores=f"{STAGE}/scores.csv",
        stretches=f"{STAGE}/stretches.csv",
    log:
        f"{LOGS}/{{machine}}/score.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=lambda wildcards: source(wildcards).name,
        origin=lambda wildcards: source(wildcards).origin,
        code=code("tables/score"),
    shell:
        "script tables/score --machine={params.name:q} --origin {params.origin:q} "
        "--predictions {input.predictions:q} --scores {output.scores:q} "
        "--stretches {output.stretches:q} 2> {log:q}"


rule accuracy:
    """It needs every machine, so a table that exists is complete."""
    input:
        scores=score_files("scores"),
    output:
        accuracy=table("accuracy", ["csv"]),
        means=f"{RESULTS}/tables/mean_accuracy.csv",
        ours=table("table1"),
        three=table("table1_paper") if set(PAPERS_METHODS) & set(SETTINGS["methods"]) else [],
        quoted=table("published"),
        both=table("beside_published"),
    log:
        f"{LOGS}/accuracy.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        code=code("tables/accuracy"),
    shell:
        "script tables/accuracy --scores {input.scores:q} --accuracy {output.accuracy:q} "
        "--means {output.means:q} --ours {output.ours:q} --three {output.three:q} "
        "--quoted {output.quoted:q} --both {output.both:q} 2> {log:q}"


rule compare:
    """Paired tests between the methods, and what `sitesound compare` needs for those between runs."""
    input:
        parts=score_files("stretches"),
    output:
        overall=table("comparison", ["csv"]),
        by_machine=f"{RESULTS}/tables/comparison_by_machine.csv",
        by_seed=f"{RESULTS}/tables/accuracy_by_seed.csv",
        stretches=f"{RESULTS}/tables/stretches.csv",
        record=f"{RESULTS}/tables/settings.json",
    log:
        f"{LOGS}/compare.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        settings=scored_settings,
        code=code("tables/compare"),
    shell:
        "script tables/compare --settings {params.settings:q} --parts {input.parts:q} --overall {output.overall:q} "
        "--by_machine {output.by_machine:q} --by_seed {output.by_seed:q} --stretches {output.stretches:q} "
        "--record {output.record:q} 2> {log:q}"


rule pauses:
    """What the filtered SVM makes of the simulated machines' pauses, which decides the activity that it fails on."""
    input:
        windows=expand(WINDOWS, machine=PAUSED),
        predictions=expand(rules.majority_vote.output, machine=PAUSED),
        denoised=expand(rules.denoise.output, machine=PAUSED),
    output:
        f"{RESULTS}/tables/pauses.csv",
    log:
        f"{LOGS}/pauses.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("simulation", "stft"),
        code=code("tables/pauses"),
    shell:
        "script tables/pauses --settings {params.settings:q} --predictions {input.predictions:q} "
        "--windows {input.windows:q} --denoised {input.denoised:q} --output {output:q} 2> {log:q}"


rule claims:
    """The paper's claims, each with what this run found."""
    input:
        accuracy=rules.accuracy.output.accuracy,
        comparison=rules.compare.output.overall,
        pauses=rules.pauses.output if PAUSED else [],
    output:
        table("claims"),
    log:
        f"{LOGS}/claims.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        origin=origin_caption(MACHINES),
        code=code("tables/claims"),
    shell:
        "script tables/claims --accuracy {input.accuracy:q} --comparison {input.comparison:q} "
        "--pauses {input.pauses:q} --table {output:q} 2> {log:q}"


rule tables:
    input:
        rules.accuracy.output,
        rules.compare.output,
        rules.claims.output,
