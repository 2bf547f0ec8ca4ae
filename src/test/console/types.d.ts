// The names that the console's JSDoc uses. The API's are generated from openapi.json, so a member that it lacks is an error.

type Schemas = import("./openapi.js").components["schemas"];

type Item = Schemas["Item"];
type Operation = Schemas["Operation"];
type Field = Schemas["Field"];
type Choice = Schemas["Choice"];
type JournalEntry = Schemas["JournalEntry"];
type Page = Schemas["Page"];
type Counts = Schemas["Counts"];
type Outage = Schemas["Outage"];
type Outages = Schemas["Outages"];
type References = Schemas["References"];
type ResultRow = Schemas["ResultRow"];
type ResultRows = Schemas["ResultRows"];
type BulkDecision = Schemas["BulkDecision"];
type BulkResult = Schemas["BulkResult"];
type Observation = Schemas["Observation"];
type ObservationPage = Schemas["ObservationPage"];
type Condition = Schemas["Condition"];
type Pauses = Schemas["Pauses"];
type PauseChange = Schemas["PauseChange"];
type Operator = Schemas["Operator"];

/** What an element may be filled with. Anything falsy is left out. */
type Content = Node | string | null | undefined | false | Content[];

type Attributes = Record<string, string | number | boolean | null | ((event: Event) => unknown)>;
