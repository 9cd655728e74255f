name: Context Doctor
description: Check what a change adds to every request of a coding agent, and say what changed.
branding:
  icon: activity
  color: green

inputs:
  path:
    description: A directory of the checkout to check.
    default: .
  base:
    description: The git ref to compare with. By default, the base branch of a pull request.
    default: ""
  args:
    description: More options for `context-doctor check`, such as `--host all --budget 8000`.
    default: ""
  comment:
    description: "Keep one comment on the pull request up to date. Needs `pull-requests: write`."
    default: "true"
  sarif:
    description: "Upload to code scanning. Needs `security-events: write` and `actions: read`."
    default: "false"
  token:
    description: The token with which the comment is written.
    default: ${{ github.token }}

outputs:
  passed:
    description: "`true` or `false`."
    value: ${{ steps.check.outputs.passed }}
  report:
    description: The folder that holds check.md, check.json and check.sarif.
    value: ${{ steps.check.outputs.report }}

runs:
  using: composite
  steps:
    - id: python
      uses: actions/setup-python@v6
      with:
        python-version: "3.13"
        update-environment: false # Later steps of the job keep their own Python.

    - name: Install Context Doctor
      id: install
      shell: bash
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      run: |
        # With -I, Python imports nothing from the checkout.
        "$PYTHON" -I -m venv "$RUNNER_TEMP/context-doctor"
        python="$RUNNER_TEMP/context-doctor/bin/python"
        [ "$RUNNER_OS" != Windows ] || python="$RUNNER_TEMP/context-doctor/Scripts/python"
        "$python" -I -m pip install --quiet --disable-pip-version-check "$GITHUB_ACTION_PATH"
        echo "python=$python" >> "$GITHUB_OUTPUT"

    - name: Fetch the history
      if: github.base_ref != ''
      shell: bash
      working-directory: ${{ inputs.path }}
      run: |
        base="+refs/heads/$GITHUB_BASE_REF:refs/remotes/origin/$GITHUB_BASE_REF"
        if [ "$(git rev-parse --is-shallow-repository)" = true ]; then
          git fetch --quiet --no-tags --unshallow origin "$base" "$(git rev-parse HEAD)"
        fi

    - name: Check
      id: check
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        CHECK_PATH: ${{ inputs.path }}
        CHECK_BASE: ${{ inputs.base }}
        CHECK_ARGS: ${{ inputs.args }}
      run: '"$PYTHON" -I -X utf8 "$GITHUB_ACTION_PATH/action/check.py"'

    - name: Comment
      if: inputs.comment == 'true' && github.event.pull_request.number
      shell: bash
      env:
        PYTHON: ${{ steps.install.outputs.python }}
        TOKEN: ${{ inputs.token }}
        PULL_REQUEST: ${{ github.event.pull_request.number }}
        REPORT: ${{ steps.check.outputs.report }}
        HAS_NEWS: ${{ steps.check.outputs.has-news }}
        CHECK_PATH: ${{ inputs.path }}
      run: '"$PYTHON" -I -X utf8 "$GITHUB_ACTION_PATH/action/comment.py"'

    - name: Upload SARIF
      if: inputs.sarif == 'true' && steps.check.outputs.status != '2'
      uses: github/codeql-action/upload-sarif@v4
      with:
        sarif_file: ${{ steps.check.outputs.report }}/check.sarif
        checkout_path: ${{ github.workspace }}/${{ inputs.path }}
        category: context-doctor

    - name: Give the verdict
      shell: bash
      env:
        STATUS: ${{ steps.check.outputs.status }}
      run: exit "$STATUS"
