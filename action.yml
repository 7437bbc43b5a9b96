name: gskit
description: Test that a server shuts down without losing work
branding:
  icon: power
  color: green

inputs:
  image:
    description: The image to test. With none, the target comes from gskit.yaml or from `args`.
    default: ""
  config:
    description: The configuration file, if it is not gskit.yaml in the working directory.
    default: ""
  args:
    description: More options for `gskit test`. Quotes group words, and nothing in them is expanded.
    default: ""
  reports:
    description: The folder that gets report.html, junit.xml and result.json.
    default: gskit-reports
  working-directory:
    description: The folder to run in.
    default: "."

outputs:
  exit-code:
    description: 0 the contract holds, 1 a rule failed, 2 wrong usage, 3 inconclusive, 4 the test could not run.
    value: ${{ steps.test.outputs.exit-code }}

runs:
  using: composite
  steps:
    - name: Install gskit
      shell: bash
      run: cd "$GITHUB_ACTION_PATH" && npm ci --include=dev --ignore-scripts --no-audit --no-fund && npm run --silent build

    - name: Test the shutdown
      id: test
      shell: bash
      working-directory: ${{ inputs.working-directory }}
      # Inputs travel as variables, so that none of their text is run as code.
      env:
        GSKIT_IMAGE: ${{ inputs.image }}
        GSKIT_CONFIG: ${{ inputs.config }}
        GSKIT_ARGS: ${{ inputs.args }}
        GSKIT_REPORTS: ${{ inputs.reports }}
      run: exec "$GITHUB_ACTION_PATH/scripts/action"
