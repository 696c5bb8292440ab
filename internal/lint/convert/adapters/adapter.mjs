// Runs a hook that was written for Claude Code, Cursor or Gemini CLI under Antigravity.
//
//     node hooks/adapter.mjs EVENT NAME
//
// NAME is an entry of adapted.json, beside this file. Its command gets the input, variables
// and folder that it was written for. Its exit status and reply become Antigravity's reply.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { fileURLToPath } from "node:url";

const here = path.dirname(fileURLToPath(import.meta.url));
const project = path.resolve(here, "..", "..");
const read = (file) => fs.readFileSync(file, "utf8").trim(); // which also drops a byte order mark

const [event, name] = process.argv.slice(2);
const table = JSON.parse(read(path.join(here, "adapted.json")));
const hook = table.hooks[name];
const payload = JSON.parse(read(0));

// Returns the names that a tool call may have had, and its arguments.
function oldCall({ name: tool = "", args = {} }) {
  const spell = (server, own) => table.mcp[hook.from].replace("{server}", server).replace("{tool}", own);
  if (tool === "call_mcp_tool") return [[spell(args.ServerName, args.ToolName)], args.Arguments ?? {}];
  if (tool.startsWith("mcp_")) { // any underscore may end the server's name
    const cuts = [...tool.matchAll(/_/g)].slice(1);
    return [cuts.map(({ index }) => spell(tool.slice(4, index), tool.slice(index + 1))), args];
  }
  const old = Object.fromEntries(Object.entries(args).map(([key, value]) => [table.arguments[key] ?? key, value]));
  if (args.ReplacementChunks) {
    old.old_string = args.ReplacementChunks.map((chunk) => chunk.TargetContent).join("\n");
    old.new_string = args.ReplacementChunks.map((chunk) => chunk.ReplacementContent).join("\n");
  }
  if (old.file_path && !path.isAbsolute(old.file_path)) old.file_path = path.join(project, old.file_path);
  if (old.url) old.prompt ??= old.url;
  return [table.tools[hook.from][tool] ?? [tool], old];
}

// Returns what the script is told of a tool call, or null if it is not for it.
function toolFields() {
  const [names, args] = oldCall(payload.toolCall ?? {});
  const tool = names.find((each) => new RegExp(hook.matcher ?? "").test(each));
  if (Object.entries(hook.only ?? {}).some(([key, pattern]) => !new RegExp(pattern).test(args[key] ?? ""))) return null;
  const oldEvent = hook.event.toLowerCase();
  if (tool === undefined || oldEvent === (payload.error ? "posttooluse" : "posttoolusefailure")) return null;
  if ("new_string" in args && (tool === "MultiEdit" || tool === "Write")) { // Cursor's Write
    Object.assign(args, { edits: [{ old_string: args.old_string ?? "", new_string: args.new_string }], content: args.new_string });
  }
  const fields = { tool_name: tool, tool_input: args, tool_use_id: payload.toolCall?.id ?? "" };
  if ("error" in payload) fields.tool_response = payload.error ? { error: payload.error } : {};
  if (payload.error) fields.error = fields.error_message = payload.error;
  if (oldEvent.endsWith("mcpexecution")) {
    Object.assign(fields, { tool_name: tool.slice("MCP:".length), tool_input: JSON.stringify(args) });
  } else if (hook.from === "cursor" && !oldEvent.includes("tooluse")) {
    Object.assign(fields, args, { task: args.prompt ?? "" });
  }
  if (oldEvent === "beforereadfile" && fs.existsSync(args.file_path) && fs.statSync(args.file_path).isFile()) {
    fields.content = fs.readFileSync(args.file_path, "utf8");
  }
  return fields;
}

// Returns the script's input, or null if the script would not have run.
function oldInput() {
  let fields = {};
  if (event === "PreToolUse" || event === "PostToolUse") {
    fields = toolFields();
  } else if (event === "PreInvocation" && hook.event !== "BeforeModel") {
    fields = !payload.invocationNum && payload.lastUserInput !== "" && { prompt: payload.lastUserInput ?? "" };
  } else if (event === "SessionStart") {
    fields = { source: "startup" };
  } else if (event === "Stop") {
    const count = payload.executionNum ?? 0;
    if (count >= (hook.loop_limit ?? Infinity)) return null;
    fields = { stop_hook_active: count > 0, loop_count: count, status: payload.error ? "error" : "completed" };
  }
  if (!fields) return null;
  return {
    hook_event_name: hook.event,
    session_id: payload.conversationId,
    conversation_id: payload.conversationId,
    transcript_path: payload.transcriptPath,
    cwd: payload.cwd || project,
    workspace_roots: payload.workspacePaths?.length ? payload.workspacePaths : [project],
    model: payload.modelName,
    ...fields,
  };
}

// Returns the command line and its shell. On Windows that is Git's bash if it is there, and else cmd.
function shellFor(variables) {
  const gitBash = path.join(process.env.ProgramFiles ?? "/", "Git", "bin", "bash.exe");
  const bash = [gitBash, "/bin/bash"].find((file) => fs.existsSync(file));
  if (bash || process.platform !== "win32") return [hook.command, bash ?? true];
  return [hook.command.replace(/\$\{?(\w+)\}?/g, (whole, key) => variables[key] ?? whole), true];
}

// Returns the command's exit status, standard output and standard error.
function run(sent) {
  const variables = Object.fromEntries(table.variables[hook.from].map((key) => [key, project]));
  const [command, shell] = shellFor(variables);
  // With files, not pipes, nothing waits for what the script leaves in the background.
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "hook-"));
  const [input, ...outputs] = ["in", "out", "err"].map((file) => path.join(folder, file));
  fs.writeFileSync(input, JSON.stringify(sent));
  const stdio = [fs.openSync(input, "r"), ...outputs.map((file) => fs.openSync(file, "w"))];
  const env = { ...process.env, ...hook.env, ...variables };
  const result = spawnSync(command, { shell, stdio, env, cwd: project, timeout: hook.timeout * 1000, killSignal: "SIGKILL" });
  stdio.forEach((file) => fs.closeSync(file));
  const [out, err] = outputs.map(read);
  fs.rm(folder, { recursive: true }, () => {});
  return result.error ? [-1, "", result.error.message] : [result.status, out, err];
}

function parse(out) {
  try {
    const said = JSON.parse(out || "{}");
    return said?.constructor === Object ? said : null;
  } catch {
    return null;
  }
}

// Returns what the script meant: a decision, and a reason, args or context.
function meaning(status, out, err) {
  const said = parse(out);
  if (status === 2 || (hook.failClosed && (status !== 0 || !said))) return { decision: "deny", reason: said?.agent_message || err };
  if (status !== 0) return {}; // the other tools go on, where Antigravity would refuse the call
  if (!said) return hook.from === "claude" ? { context: out } : {};
  const halts = said.continue === false;
  if (hook.from === "cursor") {
    const decision = halts || said.followup_message ? "deny" : said.permission;
    const reason = said.followup_message || said.agent_message || said.user_message;
    return { decision: decision !== "allow" && decision, reason, args: said.updated_input, context: said.additional_context };
  }
  const inner = said.hookSpecificOutput ?? {};
  const asked = inner.decision ?? {}; // of PermissionRequest
  const decision = hook.from === "gemini"
    ? { block: "deny", deny: "deny", ask: "ask" }[said.decision]
    : inner.permissionDecision || asked.behavior || { block: "deny", approve: "allow" }[said.decision];
  return {
    decision: halts ? "halt" : decision,
    reason: inner.permissionDecisionReason || asked.message || said.reason || said.stopReason,
    args: inner.updatedInput || asked.updatedInput || inner.tool_input,
    context: inner.additionalContext,
  };
}

// Returns changed arguments under Antigravity's names.
function overwrite({ name: tool, args }, changed) {
  if (tool === "call_mcp_tool") return { Arguments: { ...args.Arguments, ...changed } };
  const pairs = Object.keys(args).map((key) => [key, changed[table.arguments[key] ?? key]]);
  return Object.fromEntries(pairs.filter(([, value]) => value !== undefined));
}

function newReply(meant) {
  const refuses = meant.decision === "deny" || meant.decision === "halt";
  const reason = String(meant.reason || `The hook ${name} objects.`);
  if (event === "PreToolUse") {
    if (refuses) return { decision: "deny", reason };
    const reply = { ask: { decision: "force_ask", reason }, allow: { decision: "auto_approve" } }[meant.decision];
    return meant.args?.constructor === Object ? { decision: "allow", ...reply, overwrite: overwrite(payload.toolCall, meant.args) } : reply;
  }
  if (event === "Stop" && meant.decision === "deny") return { decision: "continue", reason };
  if (event === "PreInvocation" && refuses) {
    return { terminationBehavior: "terminate", injectSteps: [{ errorMessage: { userMessage: reason } }] };
  }
  if ((event === "SessionStart" || event === "PreInvocation") && meant.context) {
    return { injectSteps: [{ systemMessage: { systemMessage: String(meant.context) } }] };
  }
  return null;
}

const sent = oldInput();
if (sent) {
  const [status, out, err] = run(sent);
  // For Antigravity's log, and for aglint --run-hooks.
  if (status !== 0) process.stderr.write(`adapter: the script exited with status ${status}\n`);
  process.stderr.write(err);
  const reply = newReply(hook.async ? {} : meaning(status, out, err));
  if (reply) console.log(JSON.stringify(reply)); // Antigravity takes {} for a refusal
}
