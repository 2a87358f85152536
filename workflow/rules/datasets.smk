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
        settings=settings("fetch"),  # No code hash: the commit alone decides the files.
        files=lambda wildcards: folder_digest(SETTINGS["fetch"]["source"]),
    shell:
        "script fetch --settings {params.settings:q} --folder {output.folder:q} 2> {log:q}"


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
        code=code("list_utah"),
    shell:
        "script list_utah --settings {params.settings:q} --repository {input.repository:q} "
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
        code=code("mix"),
    shell:
        "script mix --settings {params.settings:q} --repository {input.repository:q} "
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
        code=code("list_esc10"),
    shell:
        "script list_esc10 --repository {input.repository:q} --machine {params.name:q} "
        "--sheet {output.sheet:q} 2> {log:q}"
