rule fetch:
    """A public repository at its pinned commit."""
    output:
        folder=directory(f"{RESULTS}/data/repository"),
    log:
        f"{LOGS}/fetch.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        # No code hash: the commit alone decides the files.
        source=lambda wildcards: SETTINGS["fetch"]["source"],
        commit=SETTINGS["fetch"]["commit"] or "",
        files=lambda wildcards: folder_digest(SETTINGS["fetch"]["source"]),
    shell:
        "script datasets/fetch --source={params.source:q} --commit={params.commit:q} "
        "--folder {output.folder:q} 2> {log:q}"


rule list_utah:
    input:
        repository=rules.fetch.output.folder,
    output:
        sheet=f"{RESULTS}/data/utah/recordings.csv",
    log:
        f"{LOGS}/list_utah.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("utah"),
        code=code("datasets/list_utah"),
    shell:
        "script datasets/list_utah --settings {params.settings:q} --repository {input.repository:q} "
        "--sheet {output.sheet:q} 2> {log:q}"


rule mix:
    """One job makes every task, because they draw from one sequence of random numbers."""
    input:
        repository=rules.fetch.output.folder,
    output:
        folder=directory(f"{RESULTS}/data/mixtures/takes"),
        sheet=f"{RESULTS}/data/mixtures/recordings.csv",
    log:
        f"{LOGS}/mix.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(mb=2000),
    params:
        settings=settings("mixtures"),
        code=code("datasets/mix"),
    shell:
        "script datasets/mix --settings {params.settings:q} --repository {input.repository:q} "
        "--folder {output.folder:q} --sheet {output.sheet:q} 2> {log:q}"


rule list_esc10:
    input:
        repository=rules.fetch.output.folder,
    output:
        sheet=f"{RESULTS}/data/esc10/recordings.csv",
    log:
        f"{LOGS}/list_esc10.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        name=ESC10,
        code=code("datasets/list_esc10"),
    shell:
        "script datasets/list_esc10 --repository {input.repository:q} --machine {params.name:q} "
        "--sheet {output.sheet:q} 2> {log:q}"
