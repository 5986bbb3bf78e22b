# Seals the files that site.yaml names, commits the snapshot, and publishes the site to the gh-pages branch.
# Delete this file to publish only by hand.
name: Publish

on:
  push:
  schedule:
    # In UTC. Choose a time after your forecasts are made and before the games start.
    - cron: "17 9 * * *"
  workflow_dispatch:

permissions:
  contents: write
  pages: write

jobs:
  publish:
    if: github.event_name == 'schedule' || github.ref_name == github.event.repository.default_branch
    runs-on: ubuntu-latest
    timeout-minutes: 30
    # One run at a time, since each snapshot names the one before it.
    concurrency: publish
    steps:
      - uses: actions/checkout@v5
        with:
          # The branch as it is now, with the snapshot of any run that this one waited for.
          ref: ${{ github.ref }}

      - uses: actions/setup-python@v6
        with:
          python-version: "3.11"

      - name: Install the copy of site-builder that init put here
        run: python -m pip install .github/site_builder-*.whl

      # If your own script writes the forecasts, run it in a step here.

      - name: Seal the files, if they have changed
        run: site-builder snapshot --if-named

      # A push made with the workflow's own token starts no further run.
      - name: Commit the snapshot
        run: |
          git config user.name "github-actions[bot]"
          git config user.email "41898282+github-actions[bot]@users.noreply.github.com"
          git add --all snapshots
          if ! git diff --cached --quiet; then
            git commit --message "Seal a snapshot"
            git push origin HEAD
          fi

      - name: Build and push the site
        run: |
          site-builder build
          site-builder push

      # Such a push need not start a Pages build either, so one is asked for.
      - name: Ask Pages to serve it
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          gh api --method POST "repos/$GITHUB_REPOSITORY/pages/builds" ||
            echo "::warning::Pages did not build. Under Settings, Pages, choose the branch gh-pages."
