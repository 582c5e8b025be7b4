// What the page does for whoever is working: it asks who they are, and finds and keeps their place.
/** @import { Lesson } from "./lesson.js" */
/** @import { Kept } from "./link.js" */
/** @import { Spot } from "./place.js" */
import { first } from "./course.js";
import { WhoDialog } from "./who.js";

const PAUSE = 1000; // milliseconds that a reader stays at a place, before it is saved

export class Reader {
  #learner = ""; // the last who was known to be there
  #wasAsked = false;
  /** @type {{ learner: string, place: Spot } | null} */
  #unsent = null;
  #pause = 0;

  /** @param {Lesson} lesson */
  constructor(lesson) {
    this.lesson = lesson;
    this.dialog = new WhoDialog((choice) => lesson.link.send("choose", { choice }));
  }

  /** A dialog would hide the way to start Python again, so only a live kernel's is shown. */
  draw() {
    const { link, isPage, panel } = this.lesson;
    this.dialog.show((isPage && panel.isVisible && link.isOpen && link.kept?.question) || null);
  }

  /** @param {Kept} kept */
  take({ learner, question, place: spot, lastLesson }) {
    const { course, link, name, place } = this.lesson;
    this.draw();
    const wasAsked = this.#wasAsked;
    this.#wasAsked = Boolean(question);
    if (question || learner === this.#learner) return;
    if (this.#unsent) this.#unsent.learner ||= learner; // they read on while Python started
    this.sendPlace();
    // Someone new who has just pressed a button stays beside it. Anyone else goes to their place.
    if (this.#learner ? spot || wasAsked : !place.isChosen) place.show(spot ?? {});
    if (this.#learner) this.lesson.news.withdraw();
    this.#learner = learner;
    if (name === first) this.#offer(lastLesson);
    else if (course.lessons.includes(name)) link.send("visit", { learner });
  }

  /**
   * Save this as the learner's place, unless they move on at once.
   * @param {Spot} place
   */
  keepPlace(place) {
    this.#unsent = { learner: this.#learner, place };
    clearTimeout(this.#pause);
    this.#pause = setTimeout(() => this.sendPlace(), PAUSE);
  }

  sendPlace() {
    if (!this.#unsent?.learner) return;
    this.lesson.link.send("place", this.#unsent);
    this.#unsent = null;
  }

  /** @param {string | null} last */
  #offer(last) {
    const { course, tab, news } = this.lesson;
    if (!last || !course.lessons.includes(last) || tab.memory.get("begun")) return;
    const choices = { "Carry on there": () => tab.go(course.pathOf(last)), "Stay here": null };
    news.ask(`Last time, you were in lesson ${course.titles.get(last)}`, choices);
  }
}
