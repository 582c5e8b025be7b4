// The lesson view: each of a course's notebooks opens as a page. Any other is left as it is.
/** @import { Borrowed, Plugin } from "./jupyter.js" */
import { Course, placeOf } from "./course.js";
import { make } from "./dom.js";
import { Lesson } from "./lesson.js";
import { Tab } from "./tab.js";

/** @type {(borrow: (name: string) => Promise<Borrowed>) => Plugin} */
export default (borrow) => ({
  id: "zeclib:view",
  autoStart: true,
  async activate(app) {
    const { href } = new URL("view.css", import.meta.url);
    document.head.append(make("link", { rel: "stylesheet", href }));
    const packages = ["@jupyterlab/cells", "@jupyterlab/notebook"];
    const [{ CodeCell }, { NotebookActions }] = await Promise.all(packages.map(borrow));
    const jupyter = { CodeCell, NotebookActions };
    const tab = new Tab(app);
    app.docRegistry.addWidgetExtension("Notebook", {
      createNew(panel, context) {
        const place = placeOf(context.path);
        // The server saves a shared document by itself, so it cannot hold one learner's code.
        if (!place || context.model.collaborative) return;
        const course = new Course(app.serviceManager.contents, place.folder);
        const mayBeLeftOver = tab.mayBeLeftOver(context.path);
        // A lesson must be there before its file is read, so the reading waits for this look.
        const initialize = context.initialize.bind(context);
        context.initialize = async (isNew) => {
          await course.look();
          if (course.has(context.path) && !panel.isDisposed) {
            tab.add(new Lesson(tab, panel, { course, name: place.name, mayBeLeftOver }, jupyter));
          }
          return initialize(isNew);
        };
      },
    });
  },
});
