# Copy to .github/workflows/, and make this a required check.
name: safety-hooks

env:
  # The path of a tarball from `npm pack` that is committed on the base branch, or a git URL: git+https://...#COMMIT
  # It stands here because a pull request from a fork gets no repository variables.
  PACKAGE: .vault-rsi/safety-hooks.tgz

# Not on push: after a squash merge, nothing shows that a change came from a sandbox.
on:
  pull_request:
    types: [opened, reopened, synchronize, edited, labeled]
  merge_group:

permissions:
  contents: read
  pull-requests: read

jobs:
  verify:
    runs-on: ubuntu-latest
    env:
      BASE: ${{ github.event.merge_group.base_sha || format('origin/{0}', github.base_ref) }}
      HEAD: ${{ github.event.merge_group.head_sha || github.event.pull_request.head.sha }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      # From the base and outside the checkout, so that the pull request does not supply the program that judges it.
      - name: Get safety-hooks
        run: |
          case $PACKAGE in
            *:*) ;;
            *) git cat-file blob "$BASE:$PACKAGE" >"$RUNNER_TEMP/package.tgz"; PACKAGE=./package.tgz ;;
          esac
          cd "$RUNNER_TEMP"
          npm install --prefix . --no-audit --no-fund "$PACKAGE"
          if ! [ -s node_modules/safety-hooks/dist/cli.cjs ]; then
            echo "PACKAGE holds no built program. A source archive will not do: give a git URL, or use npm pack." >&2
            exit 1
          fi
      - name: Verify
        env:
          BRANCH: ${{ github.head_ref }}
          # Only the run that the label starts is approved, so no later push can ride on it.
          APPROVED: ${{ github.event.action == 'labeled' && github.event.label.name == 'safety-approved' }}
          QUEUED: ${{ github.event.merge_group.head_ref }}
          GH_TOKEN: ${{ github.token }}
        run: |
          # The queue's branch ends in pr-NUMBER-COMMIT. That pull request has passed above, so its label is current.
          if [ -n "$QUEUED" ]; then
            number=${QUEUED##*/pr-}
            pull="repos/$GITHUB_REPOSITORY/pulls/${number%%-*}"
            BRANCH=$(gh api "$pull" --jq .head.ref)
            APPROVED=$(gh api "$pull" --jq 'any(.labels[]; .name == "safety-approved")')
          fi
          set -- --base "$BASE" --head "$HEAD" --branch "$BRANCH"
          if [ "$APPROVED" = true ]; then set -- "$@" --approved; fi
          "$RUNNER_TEMP/node_modules/.bin/safety-hooks" verify "$@"
