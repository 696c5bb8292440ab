import * as vscode from "vscode";
import type { Location } from "vscode-languageclient/node";
import type { Server } from "./server";
import { openCommand } from "./text";

/** A part of the server's answer to aglint/loaded. */
interface Loaded {
  label: string;
  detail: string;
  kind: string;
  status: string;
  location?: Location;
  children: Loaded[] | null;
}

const icons: Record<string, vscode.ThemeIcon | undefined> = {
  loads: new vscode.ThemeIcon("circle-small-filled"),
  skipped: new vscode.ThemeIcon("error", new vscode.ThemeColor("list.errorForeground")),
  unsure: new vscode.ThemeIcon("question", new vscode.ThemeColor("list.warningForeground")),
  off: new vscode.ThemeIcon("circle-slash"),
  elsewhere: new vscode.ThemeIcon("circle-large-outline"),
};

/** The view of what Antigravity will load and skip. */
export class LoadedTree implements vscode.TreeDataProvider<Loaded> {
  readonly onDidChangeTreeData: vscode.Event<void>;

  constructor(private readonly server: Server) {
    this.onDidChangeTreeData = server.onDidChange;
  }

  async getChildren(parent?: Loaded): Promise<Loaded[]> {
    return parent ? (parent.children ?? []) : this.server.request("aglint/loaded");
  }

  getTreeItem({ label, detail, kind, status, location, children }: Loaded): vscode.TreeItem {
    if (!location) {
      const mostUnfolded = 30;
      const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
      return new vscode.TreeItem(label, (children?.length ?? 0) > mostUnfolded ? Collapsed : Expanded);
    }
    const item = new vscode.TreeItem(label);
    item.description = status === "loads" ? detail : `${kind}: ${detail}`;
    item.tooltip = `${kind} ${label}\n${detail}`;
    item.iconPath = icons[status];
    item.command = openCommand(location);
    return item;
  }
}
