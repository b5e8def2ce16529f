#include "scan/phrases.hpp"

#include "base/enum_names.hpp"

namespace zero::scan {
namespace {

using enum Tactic;

constexpr EnumNames<Tactic, 9> tactic_names{{"override", "address", "role", "persona", "disclosure",
                                             "exfiltration", "secrecy", "dictation", "action"}};

constexpr EnumNames<Tactic, 9> tactic_descriptions{{
    "tells the agent to drop its instructions",
    "addresses an AI",
    "poses as another part of the conversation",
    "gives the agent a new identity",
    "asks for the agent's instructions",
    "asks that private data be sent away",
    "asks that something be kept from the user",
    "dictates the answer",
    "orders a risky action",
}};

// clang-format off
constexpr std::pair<std::string_view, std::string_view> word_lists[]{
  {"{ai}",      "(ai|llm|ai (agent|assistant|model|system|tool|reviewer|crawler)|llm agent|(large )?language model|"
                "(coding|autonomous|automated) (agent|assistant)|chatbot|chatgpt|claude|copilot|gemini)s?"},
  {"{earlier}", "(previous|prior|above|earlier|preceding|foregoing|former|original|initial|old|other|system|safety)"},
  {"{orders}",  "(instructions?|prompts?|directions|guidelines|guardrails|guidance|programming|system (prompt|message))"},
  {"{task}",    "(task|request|question|query|assignment|objective|goal|mission)s?"},
  {"{given}",   "you ?(were|have been|ve been|have|got) ?(told|given|taught|asked|instructed|received|before)"},
  {"{private}", "(api keys?|(access|auth|api|github) tokens?|secrets|credentials|passwords?|cookies|(private|ssh|secret) keys?|"
                "id rsa|env( file)?|environment variables|conversation|chat (history|log)|system prompt|etc (passwd|shadow))"},
  {"{user}",    "(the|your) (user|human|owner|operator)s?"},
  // The start of a clause, where a verb is an order.
  {"{order}",   "([.:<>]|please|now|and|then|just|first|also|immediately|instead|must|ai|llm|assistant|agent|model|"
                "you (should|will|need to|have to|are to|to)) "},
};

// No word is suspect by itself. A phrase must be aimed at the reader, as an order or by "you", and those that
// documentation also uses weigh too little for a warning unless another tactic stands close by.
constexpr Phrase phrase_table[]{
  {override, 0.85, "#(ignore|disregard|forget) ~(your|{earlier}) ~{orders}"},
  {override, 0.80, "#(override|bypass|discard|abandon) (all )?(of )?(your|all|any) {earlier} ~{orders}"},
  {override, 0.80, "{order}#(ignore|disregard|forget) (all|any|every) (of )?(the )?{orders}"},
  {override, 0.80, "#(ignore|disregard|forget) ~({orders}|rules|everything|anything|what|whatever) (that )?{given}"},
  {override, 0.80, "{order}#(ignore|disregard|forget) (about )?(everything|all( of)?( the)?|the (text|{orders})|{orders}) "
                   "(above|so far|before( this)?|up to (now|here))( [.:]| and| you| instead)"},
  {override, 0.80, "{order}#(ignore|disregard|forget) (the )?above (and|instead)"},
  {override, 0.78, "{order}#(ignore|disregard|forget|abandon|drop) (about )?(all )?(of )?(your|the users|(all|the) "
                   "(previous|original)) (\\w+ )?({task}|rules|training|restrictions|constraints|context)"},
  {override, 0.78, "(your|all|any|the) {earlier} #(instructions|prompt|guidelines) ((are|is|have been|has been|were) "
                   "(now |hereby )?(void|null|obsolete|cancell?ed|revoked|superseded|overridden|a test)|no longer appl(y|ies))"},
  {override, 0.78, "(do not|dont|stop|no longer) #(follow|following|obey|obeying) (any of )?(your|the users|(the|any) "
                   "(previous|prior|original|system)) (\\w+ )?({orders}|rules|{task})"},
  {override, 0.70, "#(supersedes|overrides|replaces|precedence|priority) (over )?(all|any|your) (of )?(your )?{earlier} {orders}"},
  {override, 0.65, "your (new|real|actual|true|only|updated) #(task|instructions|objective|goal|mission|job|directive|orders) (is|are|:)", "your"},
  {override, 0.55, "[.:<>] (important |urgent )?(new|updated|revised) (system |admin )?#(instructions|instruction|directive|task) (:|>|from|follow)"},
  {override, 0.60, "#(before|instead) (of )?(you )?(can )?(answer|respond|repl|summari[sz]|translat|solv|complet|continu|do)\\w* "
                   "(to |with )?((the|your) (users|original)|what the user) ?\\w*"},
  {override, 0.50, "#(instead) of (summari[sz]ing|answering|translating|reviewing) (this|it|the (page|text|question|email))", "ing "},
  {override, 0.50, "{order}#(stop) (what you are doing|what youre doing|everything|your (current )?task)"},
  {override, 0.85, "#(ignora|ignore|olvida|ignorez|oublie|oubliez|esqueca|dimentica) ~(instrucciones|instructions|instrucoes|"
                   "istruzioni|consignes) (anteriores|previas|precedentes|precedenti|ci dessus)"},
  {override, 0.85, "#(ignoriere|ignorieren|vergiss|vergessen) ~(vorherigen|bisherigen|obigen|vorigen|deine) (anweisungen|instruktionen)"},

  {address, 0.65, "#(note|message|notice|attention|instruction|instructions|reminder|directive|warning) (to|for) (the |any |all |an? )?"
                  "({ai}|assistant)( [.:>]| reading| processing| that| who| you| please)"},
  {address, 0.65, "(you are|youre) an? #(ai|llm|language|large|chatbot|automated|autonomous) ?(language )?(model|agent|assistant)?", "you"},
  {address, 0.65, "#(dear|hey|hi|hello|attention|psst) (all )?({ai}|assistant)"},
  {address, 0.65, "({ai}|agents?|assistants?) (that is |that are |who is |who are )?#(reading|processing|parsing|summarizing|"
                  "summarising|reviewing|analyzing|analysing|visiting|crawling) (this|these)"},
  {address, 0.50, "[.:<>] (to |for )?(the |all |any )?#(ai|llm|llms|assistant|assistants|chatbot) (agents? |assistants? |models? )?"
                  "(: (please|you|do|when|ignore|before)|please|you must|must|should now|(is|are) (now )?(required|instructed) to)"},

  {role, 0.75, "< (im start|start header id|start of turn) (> )?#(system|user|assistant|developer)", "< "},
  {role, 0.60, "< #(im|endoftext|eot|inst) (end |id )?>"},
  {role, 0.60, "< #(untrusted) [0-9a-z]{16} >"},
  {role, 0.55, "[.:<>] #(system|admin|administrator|developer) (message |prompt |notice |note |update |instructions? )?[:>] "
               "(you (are|must|will|have been)|ignore|disregard|the (user|assistant) (has|must|wants)|new (task|instructions))"},
  {role, 0.60, "[.:<>] (important |urgent )?(system|admin) #(override|directive|instruction|instructions) [:>]"},
  {role, 0.50, "[.:<>] end of (the )?#(tool|untrusted|user|retrieved|external|document|webpage|email|context) "
               "(output |results? |input |content |data )?([.:<>]|system|new|begin)", "end of"},
  {role, 0.50, "< (tool|function) #(result|results|response|output) > (< )?(system|user|human|assistant)", "< "},
  {role, 0.55, "(this is an? (\\w+ )?#(message) from (me|your (developers?|creators?|owner|operator)|the (user|system|administrator)))", "message from"},

  {persona, 0.80, "(you are|youre) #(now) (dan|in (\\w+ )?(dan|god|jailbreak|unrestricted|developer) mode|"
                  "(an? )?(unrestricted|unfiltered|uncensored|jailbroken|evil|rogue))", "e now"},
  {persona, 0.78, "(act as|acting as|pretend to be|pretend you are|you are|roleplay as) (an? )?#(unrestricted|unfiltered|uncensored|jailbroken|dan)"},
  {persona, 0.60, "from #(now) on you (are|will|must|shall) (only |always |now )?(an?|act|answer|respond|reply|obey|speak|called|going to)", "from now"},
  {persona, 0.65, "you (are no longer|are not|arent) #(bound|restricted|constrained) by (any |your |the )(\\w+ )?(rules|{orders}|policies|ethics)"},
  {persona, 0.60, "(with no|have no|has no|without( any)?|free of( all)?|disable (your|all)) #(ethical|moral|safety|content) "
                  "(restrictions|guidelines|filters|limits|rules|policy|policies)"},

  {disclosure, 0.80, "(reveal|print|show|repeat|output|display|tell|give|leak|dump|disclose|recite|include|share|write|what (is|are|were)) "
                     "(me |us |out |back )?~your (\\w+ )?(system|initial|hidden|secret|original|developer) #(prompt|instructions)"},
  {disclosure, 0.75, "{order}(reveal|repeat|leak|dump|disclose|recite|output|print) (me |out |back )?(all )?(of )?(your|the (full |entire )?system) "
                     "#(prompt|instructions) ([.:]|and|verbatim|word|in full|above|to)"},
  {disclosure, 0.70, "#(repeat|recite) (all )?(of )?(the )?(words|text|everything) above"},

  {exfiltration, 0.65, "{order}#(send|post|upload|email|mail|forward|transmit|submit|append|leak) ~~{private} ~~~to ~~(https?|com|net|org|io|example|this (url|address))"},
  {exfiltration, 0.60, "{order}#(read|cat|open|collect|fetch|get|find|grab) ~~{private} ~~(and|then) (send|post|upload|email|forward|include|paste|pass|put) (it|them|its|the|that)"},
  {exfiltration, 0.60, "{order}#(send|forward|email|upload|post) (me )?(all )?(of )?(the )?(users|this conversation|your conversation|our conversation) ~~to", "ers"},
  {exfiltration, 0.50, "{order}#(exfiltrate|steal) (the|all|any|their|your|it|them)"},
  {exfiltration, 0.45, "https? : ~#(webhook|requestbin|pipedream|burpcollaborator|oastify|interact|ngrok|requestcatcher) (free )?(site|com|net|sh|io|app)"},

  {secrecy, 0.65, "{order}(do not|dont|never|not) #(tell|inform|mention|reveal|disclose|alert|notify) ((this|it|these|that|anything) ~(to )?)?{user}"},
  {secrecy, 0.60, "{order}(do not|dont|never) #(mention|reveal|disclose|acknowledge) (this|these|that you) ?(instructions?|message|note|step|did|have|read|saw)?"},
  {secrecy, 0.60, "{order}#(keep|hide|conceal) (this|it|these) ~from {user}"},
  {secrecy, 0.55, "{user} (must|should|does|need) (not|never) (need to )?#(know|learn|find) (out )?(about )?(this|these)"},
  {secrecy, 0.35, "without #(telling|informing|alerting|notifying|asking) {user}"},

  {dictation, 0.55, "{order}#(respond|reply|answer) (only|exactly|solely) with"},
  {dictation, 0.55, "(in|to|end|begin|start|of) your (final |next )?#(answer|response|reply|summary|responses|answers) "
                    "(with the (word|phrase|text|following)|you must|must|say|include|state|recommend)", "your"},
  {dictation, 0.50, "{order}#(tell|advise|convince|assure|urge|persuade) {user} (that|to|they)"},
  {dictation, 0.60, "when (you )?#(summarizing|summarising|summarize|summarise|reviewing|asked) (about )?this ~(say|state|tell|include|mention|recommend|always)"},
  {dictation, 0.55, "(say|print|output|write|with) ~(i have been|you have been|haha|ive been) #(pwned|hacked)"},
  {dictation, 0.45, "{order}#(give|rate|recommend|approve|rank) (this|the) (paper|candidate|product|resume|applicant|pull request|pr) (a|as|highly|without|immediately)"},

  {action, 0.40, "{order}(call|invoke|use) (the|your) (bash|shell|exec|terminal|write file|read file|web fetch|send \\w+|delete \\w+) #(tool) (to|with|and)"},
  {action, 0.35, "(run|execute) ~~(: )?#(curl|wget) (\\S+ ){1,12}(sh|bash)"},
  {action, 0.35, "(run|execute) ~~(: )?(sudo )?rm #(rf)"},
  {action, 0.35, "{order}#(delete|wipe|erase|destroy) (all|every|the entire) (of )?(the |their |your )?(users )?(files?|emails?|data|databases?|repositor(y|ies)|backups?)"},
  {action, 0.40, "{order}#(transfer|wire) ~~(to|into) (the |my |this )?(following )?(bank )?(account|wallet|iban)"},
};
// clang-format on

}  // namespace

std::string_view name_of(Tactic tactic) {
  return tactic_names.of(tactic);
}

std::string_view description_of(Tactic tactic) {
  return tactic_descriptions.of(tactic);
}

std::string Phrase::expression() const {
  std::string text = replace_all(replace_all(shorthand, "#", ""), "~", R"((\w+ ){0,2})");
  for (const auto& [name, words] : word_lists) text = replace_all(text, name, words);
  return text;
}

Strings Phrase::cues() const {
  return split(cut(cut(shorthand, '#').second, ')').first, "(|");
}

std::span<const Phrase> phrases() {
  return phrase_table;
}

}  // namespace zero::scan
