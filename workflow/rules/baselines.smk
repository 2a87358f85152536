rule frame_svm:
    """The paper's column SVM Only."""
    input:
        windows=WINDOWS,
        source=frame_source,
    output:
        model=f"{STAGE}/frame_svm.npz",
        predictions=f"{STAGE}/predictions/svm_only.csv",
    log:
        f"{LOGS}/{{machine}}/frame_svm.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(minutes_per_hour=10),
    params:
        settings=settings("stft", "svm", "frame_svm"),
        code=code("baselines/frame_svm"),
    shell:
        "script baselines/frame_svm --settings {params.settings:q} --windows {input.windows:q} "
        "--source {input.source:q} --model {output.model:q} --predictions {output.predictions:q} "
        "2> {log:q}"


rule majority_vote:
    """The paper's column SVM with Filtering."""
    input:
        frames=rules.frame_svm.output.predictions,
    output:
        predictions=f"{STAGE}/predictions/svm_filtered.csv",
    log:
        f"{LOGS}/{{machine}}/majority_vote.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        code=code("baselines/majority_vote"),
    shell:
        "script baselines/majority_vote --frames {input.frames:q} --predictions {output.predictions:q} "
        "2> {log:q}"
