// What the page reads of the API's answers. /openapi.json describes them in full.

type Role = "reader" | "creator" | "auditor" | "admin";
type MatchKind = "verbatim" | "near_verbatim" | "paraphrase";

interface Welcome {
  caller: { id: string; name: string; role: Role; publisher: string; domain: string };
  corpus: { name: string; documents: number; words: number };
  version: string;
  max_body_bytes: number;
  max_upload_bytes: number;
}

/** What every mention of a document has. */
interface Work {
  id: string;
  url: string;
  title: string;
  publisher: string;
  author?: string;
  date?: string;
}

interface LicensedWork extends Work {
  license: string;
  tier: string;
}

interface Source extends LicensedWork {
  name: string;
  license_name: string;
  license_url: string;
  allows: string;
  why: string;
  confidence: number;
  share: number;
  copies: LicensedWork[];
  copies_total: number;
  origin_uncertain: boolean;
}

interface Holder extends LicensedWork {
  share: number;
}

interface Run {
  text: string;
  differs: boolean;
}

interface Passage {
  source: number;
  kind: MatchKind;
  words: number;
  quoted: boolean;
  output: Run[];
  original: Run[];
  before: string;
  after: string;
  withheld: string;
}

interface Account {
  verdict: MatchKind | "common" | "none";
  coverage: number;
  headline: string;
  searched: string;
  caveat: string;
  pieces: { text: string; passage?: Passage }[];
  sources: Source[];
  related: (Work & { reason: string })[];
}

interface OwnFile {
  name: string;
  documents: { text: string }[];
}

/** The body of a request to explain, compare or give evidence. */
interface Question {
  text: string;
  prompt: string;
  files?: OwnFile[];
}

interface Group {
  name: string;
  documents: number;
}

type Breakdown = Record<"tiers" | "licenses" | "publishers" | "domains" | "years", Group[]>;

interface Stats extends Breakdown {
  documents: number;
  words: number;
  embeddings: boolean;
  fingerprint: string;
  opted_out: number;
  forgotten: number;
}

interface Listing extends LicensedWork {
  key: string;
  words: number;
  readable: boolean;
}

interface Hits {
  total: number;
  hits: Listing[];
  facets: Breakdown;
}

interface Use {
  words: number;
  outputs: number;
}

interface Usage extends Use {
  periods: (Use & { period: string })[];
  documents: (Use & Work & { key: string })[];
  documents_total: number;
}

interface Examples {
  outputs: { title: string; text: string }[];
  documents: { text: string }[];
  ingested: boolean;
}

interface BadRecords {
  rejected: number;
  rejections: { line: number; error: string }[];
}

interface AddReceipt extends BadRecords {
  added: number;
  updated: number;
  unchanged: number;
  blocked: number;
}

interface ChangeReceipt {
  documents: number;
  sample: Work[];
  notes: string[];
}

/** A part of the page. It lives as long as the tab, so what was typed in it is kept. */
interface View {
  element: HTMLElement;
  /** Called each time the view comes into sight, or its address changes. */
  show(parameters: URLSearchParams): void;
}
