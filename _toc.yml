format: jb-book
root: book/index
parts:
  - caption: Chapters
    chapters:
      - file: notebooks/start-here
      - file: notebooks/measuring-bias
      - file: notebooks/doubting-benchmarks
      - file: notebooks/prompt-tuning
      - file: notebooks/comparing-prompts
      - file: notebooks/ablating-prompts
      - file: notebooks/using-prompts
      - file: notebooks/your-own-groups
      - file: notebooks/knowledge-tuning
      - file: notebooks/tuning-corpora
      - file: notebooks/generated-text
      - file: notebooks/downstream-tasks
      - file: notebooks/which-method
      - file: notebooks/beating-the-record
  - caption: Findings
    chapters:
      - file: notebooks/ledger
      - file: notebooks/printed-figures
      - file: book/references
  - caption: Course
    chapters:
      - file: book/teaching
      - file: notebooks/lab-1-measure
      - file: notebooks/lab-2-doubt
      - file: notebooks/lab-3-prompt
      - file: notebooks/lab-4-corpus
      - file: notebooks/lab-5-capstone
  - caption: Manual
    chapters:
      - file: book/manual/install
      - file: book/manual/rerun
      - file: notebooks/chapter-reference
      - file: book/manual/commands
      - file: book/manual/api
      - file: book/manual/baselines
      - file: book/manual/metrics
      - file: book/manual/data
      - file: book/manual/store
      - file: book/manual/scaling
      - file: book/manual/performance
      - file: book/manual/extending
      - file: book/manual/publishing
