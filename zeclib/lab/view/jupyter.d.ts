// As much of JupyterLab as the lesson view uses. Only TypeScript reads this file.

export interface Signal<News = void> {
  connect(hear: (sender: unknown, news: News) => void): void;
  disconnect(hear: (sender: unknown, news: News) => void): void;
}

export interface Output {
  output_type: string;
  ename?: string;
  data?: Record<string, string | string[]>;
}

/** A cell as a notebook's file holds it. */
export interface StoredCell {
  id: string;
  cell_type: string;
  source: string;
  metadata: { tags?: string[] };
  outputs?: Output[];
}

export interface StoredNotebook {
  cells?: StoredCell[];
}

export interface Widget {
  node: HTMLElement;
  isDisposed: boolean;
  isVisible: boolean;
  disposed: Signal;
  dispose(): void;
  update(): void;
  addClass(name: string): void;
  hasClass(name: string): boolean;
  toggleClass(name: string, on: boolean): void;
}

export interface Cell extends Widget {
  editor: {
    focus(): void;
    getPositionAt(offset: number): object;
    setCursorPosition(at: object): void;
  } | null;
  readOnly: boolean;
  rendered?: boolean;
  showEditorForReadOnly: boolean;
  syncEditable: boolean;
  model: {
    id: string;
    type: string;
    getMetadata(name: string): unknown;
    outputs: { clear(): void; toJSON(): Output[] };
    sharedModel: { getSource(): string; setSource(text: string): void; clearUndoHistory(): void };
  };
}

export interface LinkHandler {
  handleLink(link: HTMLElement, path: string, id?: string): void;
}

export interface Notebook extends Widget {
  widgets: Cell[];
  activeCell: Cell | null;
  rendermime: { linkHandler: LinkHandler | null };
}

export interface Comm {
  isDisposed: boolean;
  onMsg(message: { content: { data: unknown } }): void;
  onClose(): void;
  open(data: object): void;
  send(data: object): void;
  close(): void;
}

export interface Kernel {
  id: string;
  isDisposed: boolean;
  createComm(target: string): Comm;
  requestExecute(request: { code: string; silent: boolean }): {
    done: Promise<{ content: { evalue?: string } }>;
  };
}

export interface Running<Model> {
  refreshRunning(): Promise<void>;
  running(): Iterable<Model>;
  shutdown(id: string): Promise<void>;
}

export type Kernels = Running<{ id: string; execution_state?: string; connections?: number }>;
export type Sessions = Running<{ id: string; path: string; kernel: { id: string } | null }>;

export interface SessionContext {
  ready: Promise<void>;
  session: { kernel: Kernel | null; dispose(): void } | null;
  sessionManager: Sessions;
  specsManager: { specs: { default: string } };
  statusChanged: Signal<string>;
  kernelChanged: Signal;
  initialize(): Promise<boolean>;
  restartKernel(): Promise<void>;
  changeKernel(kernel: { name: string }): Promise<unknown>;
}

export interface Context {
  path: string;
  isReady: boolean;
  ready: Promise<void>;
  saveState: Signal<string>;
  initialize(isNew: boolean): Promise<void>;
  save(): Promise<void>;
  revert(): Promise<void>;
  model: {
    collaborative?: boolean;
    dirty: boolean;
    contentChanged: Signal;
    stateChanged: Signal;
    fromJSON(notebook: StoredNotebook): void;
  };
}

export interface NotebookPanel extends Widget {
  content: Notebook;
  context: Context;
  revealed: Promise<void>;
  sessionContext: SessionContext;
}

export interface Contents {
  get(
    path: string,
    options: { content: boolean },
  ): Promise<{ type: string; content: StoredNotebook | { name: string }[]; edition?: string }>;
  save(path: string, file: { type: string; format: string; content: object }): Promise<unknown>;
  rename(path: string, to: string): Promise<unknown>;
}

export interface App {
  restored: Promise<void>;
  commands: { execute(command: string, details: object): Promise<unknown> };
  shell: Widget & { widgets(area: string): Iterable<Widget & { context?: Context }> };
  serviceManager: { contents: Contents; kernels: Kernels; sessions: Sessions };
  docRegistry: {
    addWidgetExtension(
      factory: string,
      extension: { createNew(panel: NotebookPanel, context: Context): void },
    ): void;
  };
}

export interface Executed {
  notebook: Notebook;
  cell: Cell;
  success: boolean;
  error?: { errorName: string } | null;
}

/** The classes that the view borrows from JupyterLab's own packages. */
export interface Borrowed {
  CodeCell: { execute(cell: Cell, sessionContext: SessionContext): Promise<unknown> };
  NotebookActions: { executed: Signal<Executed> };
}

export interface Plugin {
  id: string;
  autoStart: boolean;
  activate(app: App): Promise<void>;
}
