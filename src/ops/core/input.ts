/** An operation's input, as plain data: a schema library would add its load time to every command. */
export interface Field {
  /** A flag's line in help. */
  help?: string;
  /** The name of its value, such as `LABEL`. Without one it is a switch. */
  value?: string;
  /** What the value is, if not text. A number is a whole one. */
  type?: "number" | "object";
  choices?: readonly string[];
  /** It is a list. A flag may be given many times; with `choices`, also with commas between them. */
  multiple?: boolean;
  required?: boolean;
  /** The least that a number can be (1 by default), or a text's length in a tool. */
  least?: number;
  /** For a tool: the most that a number can be, and what is taken where a model gives nothing. */
  most?: number;
  default?: string | number;
  /** On the command line it is an argument, and no flag. A list, or `rest`, takes all the words that are left. */
  argument?: true | "rest";
  /** Its flag, if that is not its name with dashes; false where the command line has none. */
  flag?: string | false;
  short?: string;
  /** Its value where the flag is given with none. */
  bare?: string;
  /** On the command line, `-` stands for the text on stdin. */
  stdin?: boolean;
}

export type Fields = Record<string, Field>;

type One<F extends Field> = F extends { choices: readonly (infer Choice)[] } ? Choice
  : F extends { type: "number" } ? number
  : F extends { type: "object" } ? Record<string, unknown>
  : F extends { value: string } ? string
  : boolean;

type Value<F extends Field> = F extends { multiple: true } ? One<F>[] : One<F>;

export type Input<In extends Fields> = string extends keyof In ? Record<string, unknown>
  :
    & { [Name in keyof In]?: Value<In[Name]> }
    & { [Name in keyof In as In[Name] extends { required: true } ? Name : never]: Value<In[Name]> };

/** The fields that name one note, for `context.note`. */
export const NOTE = {
  id: { value: "ID", argument: true, required: true },
  file: { value: "FILE", flag: false },
} as const;

/** How a tool takes them. */
export const NOTE_FOR_TOOL = { id: { required: true }, file: { help: "Its file, if in a package's own shadow" } };

export const LIMIT_FOR_TOOL = { most: 500, default: 20 };

export const ANCHOR_FOR_TOOL = {
  help: "path::Symbol, or a path alone for the whole file, or pkg:NAME::Symbol for a dependency",
};

export const DRY_RUN = { help: "Say what would change, and change nothing" } as const;
