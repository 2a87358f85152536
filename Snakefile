from snakemake.utils import min_version

min_version("9.27")


configfile: workflow.current_basedir.join("config.yaml").get_path_or_uri(secret_free=True)


report: "workflow/report/workflow.rst"


include: "workflow/rules/common.smk"
include: "workflow/rules/data.smk"
include: "workflow/rules/datasets.smk"
include: "workflow/rules/check.smk"
include: "workflow/rules/paper.smk"
include: "workflow/rules/baselines.smk"
include: "workflow/rules/methods.smk"
include: "workflow/rules/clips.smk"
include: "workflow/rules/site_days.smk"
include: "workflow/rules/tables.smk"
include: "workflow/rules/sweep.smk"
include: "workflow/rules/figures.smk"
include: "workflow/rules/ablations.smk"
include: "workflow/rules/lecture.smk"
include: "workflow/rules/apply.smk"
include: "workflow/rules/lifecycle.smk"


rule all:
    default_target: True
    input:
        default_targets(),
