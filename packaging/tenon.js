#!/usr/bin/env node
// The npm package's command: it starts the program from the package for this platform.
"use strict";
const { spawn } = require("node:child_process");
const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");

const isWindows = process.platform === "win32";

function fail(message) {
    console.error(`tenon: ${message}`);
    process.exit(1);
}

// A Mac's program serves both processors, and Windows on arm64 runs programs for x86-64.
function packageFolder() {
    const platform = { darwin: "darwin", win32: "win32-x64" }[process.platform];
    const name = `tenon-mcp-${platform ?? `${process.platform}-${process.arch}`}`;
    try {
        return path.dirname(require.resolve(`${name}/package.json`));
    } catch {
        return fail(`the package ${name} is not installed. Install tenon-mcp with its optional ` +
            "dependencies; or, on a system that has no package, build tenon from its source");
    }
}

function dataFolder() {
    const chosen = process.env[isWindows ? "LOCALAPPDATA" : "XDG_DATA_HOME"];
    return chosen && path.isAbsolute(chosen) ? chosen :
        path.join(os.homedir(), isWindows ? "AppData/Local" : ".local/share");
}

// setup puts the program's path in a client's settings, which outlast the cache of npx and its kin.
function lastingCopy(folder) {
    const copy = path.join(dataFolder(), "tenon", "programs", require("./package.json").version);
    if (fs.existsSync(copy))
        return copy;
    try {
        fs.mkdirSync(path.dirname(copy), { recursive: true, mode: 0o700 });
        const draft = fs.mkdtempSync(`${copy}-`);
        fs.cpSync(folder, draft, { recursive: true });
        fs.renameSync(draft, copy);
    } catch (error) {
        if (!fs.existsSync(copy))
            fail(`cannot copy the program out of the cache: ${error.message}`);
    }
    console.error(`tenon: the program now has a lasting copy in ${copy}`);
    return copy;
}

const words = process.argv.slice(2);
let folder = packageFolder();
if (words.includes("setup") && /[\\/](_npx|dlx|(dlx|bunx|xfs)-[^\\/]*)[\\/]/.test(folder))
    folder = lastingCopy(folder);
const program = path.join(folder, isWindows ? "tenon.exe" : "tenon");

const child = spawn(program, words, { stdio: "inherit" });
const signals = ["SIGINT", "SIGTERM", "SIGHUP"];
for (const signal of signals)
    process.on(signal, () => child.kill(signal));
child.on("error", (error) => fail(`cannot start ${program}: ${error.message}`));
child.on("exit", (status, signal) => process.exit(status ?? 128 + os.constants.signals[signal]));
