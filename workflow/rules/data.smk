from sitesound.generate.presets import PRESETS, simulated_name

SIMULATED = {slug(simulated_name(preset)): preset for preset in PRESETS}


rule synthesize:
    """The synthetic spectrograms of the paper's section 4.1."""
    output:
        spectrogram=f"{RESULTS}/data/synthetic/spectrogram.npy",
        labels=f"{RESULTS}/data/synthetic/labels.csv",
    log:
        f"{LOGS}/synthesize.log",
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings("synthetic"),
        code=code("data/synthesize"),
    shell:
        "script data/synthesize --settings {params.settings:q} --spectrogram {output.spectrogram:q} "
        "--labels {output.labels:q} 2> {log:q}"


rule simulate:
    """A simulated recording, which stands in for one of the paper's own."""
    output:
        audio=f"{RESULTS}/data/{{machine}}/audio.wav",
        labels=f"{RESULTS}/data/{{machine}}/labels.csv",
        sheet=f"{RESULTS}/data/{{machine}}/recordings.csv",
    log:
        f"{LOGS}/{{machine}}/simulate.log",
    wildcard_constraints:
        machine=one_of(machine for machine in MACHINES if MACHINES[machine].origin == "simulated"),
    conda:
        ENVIRONMENT
    threads: 1
    resources:
        **needs(),
    params:
        settings=settings(
            **{key: value for key, value in SETTINGS["simulation"].items() if key != "machines"}
        ),
        preset=lambda wildcards: SIMULATED[wildcards.machine],
        code=code("data/simulate"),
    shell:
        "script data/simulate --settings {params.settings:q} --preset {params.preset:q} "
        "--audio {output.audio:q} --labels {output.labels:q} --sheet {output.sheet:q} 2> {log:q}"
