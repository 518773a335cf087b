# Builds the APK, signed if the secrets in docs/internals/android.md are set. A release needs them.
name: APK

on:
  release:
    types: [published]
  workflow_dispatch: # the APK is kept with the run; with no secrets, it is a debug one

permissions:
  contents: read

jobs:
  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version: "3.12"
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: "17"

      - name: Check that the tag is the app's version
        if: github.event_name == 'release'
        run: |
          grep --fixed-strings --line-regexp "version = \"${GITHUB_REF_NAME#v}\"" pyproject.toml ||
            { echo "::error::pyproject.toml isn't at $GITHUB_REF_NAME."; exit 1; }

      - name: Unpack the signing key
        env:
          KEYSTORE: ${{ secrets.ANDROID_KEYSTORE }}
          PASSWORD: ${{ secrets.ANDROID_KEYSTORE_PASSWORD }}
        run: |
          if [[ -z $KEYSTORE$PASSWORD && $GITHUB_EVENT_NAME != release ]]; then
            echo "::notice::No signing secrets are set, so this is a debug APK, for a trial."
            exit
          fi
          [[ $KEYSTORE && $PASSWORD ]] ||
            { echo "::error::The signing secrets aren't set. See docs/internals/android.md."; exit 1; }
          base64 --decode <<<"$KEYSTORE" >"$RUNNER_TEMP/vestige.p12"
          keytool -list -alias vestige -keystore "$RUNNER_TEMP/vestige.p12" -storepass:env PASSWORD
          {
            echo "P4A_RELEASE_KEYSTORE=$RUNNER_TEMP/vestige.p12"
            echo "P4A_RELEASE_KEYALIAS=vestige"
          } >>"$GITHUB_ENV"

      - name: Install the build's programs
        run: |
          sudo apt-get update
          sudo apt-get install --no-install-recommends --yes autoconf automake autopoint cmake g++ \
            gettext git libffi-dev libltdl-dev libssl-dev libtool make patch pkg-config unzip zip \
            zlib1g-dev

      - name: Build
        env:
          APP_ANDROID_ACCEPT_SDK_LICENSE: "True"
          P4A_RELEASE_KEYSTORE_PASSWD: ${{ secrets.ANDROID_KEYSTORE_PASSWORD }}
          P4A_RELEASE_KEYALIAS_PASSWD: ${{ secrets.ANDROID_KEYSTORE_PASSWORD }}
        run: python3 run apk

      - name: Keep the log of a build that failed
        if: failure()
        uses: actions/upload-artifact@v4
        with:
          name: build-log
          path: build/android/build.log
          if-no-files-found: ignore

      - name: Check that it is signed, and can't reach the network
        run: |
          tools=(~/.buildozer/android/platform/android-sdk/build-tools/*)
          "${tools[-1]}/apksigner" verify --print-certs build/android/apk/*.apk
          "${tools[-1]}/aapt2" dump permissions build/android/apk/*.apk >permissions.txt
          if grep android.permission.INTERNET permissions.txt; then exit 1; fi

      - uses: actions/upload-artifact@v4
        with:
          name: apk
          path: build/android/apk/*.apk
          compression-level: 0
          if-no-files-found: error

  # On its own, so that nothing which the build downloads runs with the right to write.
  attach:
    if: github.event_name == 'release'
    needs: build
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: apk
      - env:
          GH_TOKEN: ${{ github.token }}
        run: gh release upload "$GITHUB_REF_NAME" ./*.apk --clobber --repo "$GITHUB_REPOSITORY"
