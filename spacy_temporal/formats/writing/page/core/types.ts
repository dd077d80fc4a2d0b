// What data.py writes, and what the model adds. Offsets count UTF-16 units.

export interface When {
  earliest?: string;
  latest?: string;
  basis?: string;
  clock?: string;
  zone?: string;
}

/** Days since 1970, both included. An open bound is infinite. */
export interface Days {
  first: number;
  last: number;
}

export interface Passage {
  document: number;
  start: number;
  end: number;
}

export interface Source extends Passage {
  page?: string;
  word?: string;
  who?: string;
  place?: string;
  said_by?: string;
  author?: string;
}

export interface Text {
  id: string;
  /** The result's own id, by which a correction finds it. */
  key?: string;
  name: string;
  title?: string;
  date?: string;
  author?: string;
  text: string;
  /** Start, end, the id to which it leads, and its look. A later mark covers an earlier one. */
  marks: [number, number, string, string][];
}

export interface Named {
  id: string;
  /** Unlike any other of its kind. */
  name: string;
  names: string[];
  /** The first in each document. */
  mentions: Passage[];
}

export interface Person extends Named {
  kind: string;
  /** Of a group. */
  members: string[];
  refs: { document: number; name: string }[];
}

export interface Place extends Named {
  within?: string;
  geo?: { name: string; country?: string; kind: string; lat: number; lon: number; source: string };
}

interface Told {
  id: string;
  sources: Source[];
  copies?: Source[];
  said_by?: string;
  review?: string;
}

export interface PlainEntry extends Told {
  text: string;
  when: When;
  until: When;
  status?: string;
  people: string[];
  places: string[];
  /** The last clock time before it that day, by which it sorts if it has none. */
  turn?: string;
  /** The index of the least detail that shows it. */
  level: number;
}

export interface Entry extends PlainEntry {
  days: Days;
  ends: Days;
  /** From the first day that its date names to the last. */
  known?: Days;
  /** The day by which it is sorted, and the narrowest heading that it stands under. */
  position: number;
  unit: "day" | "month" | "year";
}

export interface PlainStay extends Told {
  person: string;
  place: string;
  place_id?: string;
  arrival: When;
  departure: When;
  absent?: boolean;
}

export interface Stay extends PlainStay {
  /** From the first day that the text names to the last. */
  known?: Days;
  /** As far as it may run. */
  reach: Days;
}

export interface Conflict {
  id: string;
  kind: string;
  text: string;
  people: string[];
  entries: string[];
  stays: string[];
  sources: Source[];
}

export interface Data {
  digest: string;
  title: string;
  details: string[];
  detail: string;
  documents: Text[];
  people: Person[];
  places: Place[];
  entries: PlainEntry[];
  stays: PlainStay[];
  conflicts: Conflict[];
  corrections: string;
  unmatched: { line: number; text: string }[];
  /** An SVG path for each layer of the map, in hundredths of a degree. */
  outline: Record<string, string>;
}

export interface Edit {
  action: "confirm" | "reject" | "redate" | "merge";
  id: string;
  /** What is merged into `id`. */
  other?: string;
  /** As the corrections file writes them: date, or arrival and departure. */
  dates?: Record<string, string>;
}

export interface Change {
  edit: Edit;
  summary: string;
  lines: string[];
}

export interface Records {
  entries: Map<string, PlainEntry>;
  stays: Map<string, PlainStay>;
  people: Map<string, Person>;
  /** For each id that was merged away, the id that took it. */
  merged: Map<string, string>;
}

export interface Model extends Records {
  entries: Map<string, Entry>;
  stays: Map<string, Stay>;
  places: Map<string, Place>;
  /** By the id of each entry or stay that is part of one. */
  conflicts: Map<string, Conflict>;
  changes: Change[];
}

/** What the filters let through. */
export interface Shown {
  range?: Days;
  entries: Entry[];
  /** Entries whose dates allow the range, but do not lie in it. */
  possible: Entry[];
  /** How many more entries would pass at the fullest detail. */
  nFiner: number;
  stays: Stay[];
  conflicts: Conflict[];
  /** What passes every filter but the dates. */
  anyDate: { entries: Entry[]; stays: Stay[] };
  people?: Set<string>;
  places?: Set<string>;
}

export interface Drawn {
  /** Draws the row with this id, if it is still waiting. */
  reveal?: (id: string) => void;
  /** Follows a change of the pane's size. */
  resize?: () => void;
}

export interface View {
  label: string;
  hasAxis?: boolean;
  draw: (pane: HTMLElement, shown: Shown) => Drawn;
  legend?: () => Node[];
  count: (shown: Shown) => string;
  /** Saves what it shows as CSV. */
  save?: (shown: Shown) => void;
}
