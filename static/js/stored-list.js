/** A list in localStorage, which all tabs share. Where the browser refuses to store it, it lasts as long as the page. */
export class StoredList {
  #name;
  #unstored = null;

  constructor(name) {
    this.#name = name;
  }

  get items() {
    try {
      return this.#unstored ?? JSON.parse(localStorage.getItem(this.#name)) ?? [];
    } catch {
      return [];
    }
  }

  /** Whether the items would still be there after the page was closed. */
  get lasts() {
    return !this.#unstored?.length;
  }

  add(item) {
    this.#keep([...this.items, item]);
  }

  remove(matches) {
    this.#keep(this.items.filter((item) => !matches(item)));
  }

  #keep(items) {
    try {
      localStorage.setItem(this.#name, JSON.stringify(items));
      this.#unstored = null;
    } catch {
      this.#unstored = items;
    }
  }
}
