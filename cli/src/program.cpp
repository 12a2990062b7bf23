// The only file that sees CLI11.
#include "program.hpp"

#include <fmt/core.h>

#include <CLI/App.hpp>
#include <CLI/Config.hpp>
#include <CLI/Formatter.hpp>
#include <algorithm>
#include <map>

#include "tools/common/expected.hpp"
#include "tools/common/messages.hpp"
#include "tools/data/scalars.hpp"
#include "tools/simulate/record.hpp"

namespace dandori::cli {
namespace {

constexpr std::uint64_t kAnyNumber = std::numeric_limits<std::uint64_t>::max();
constexpr std::uint64_t kMostMegabytes = std::numeric_limits<std::size_t>::max() >> 21;
constexpr const char* kOwnInputs = ".htn sources or .htnb modules to link";
constexpr const char* kAnyInputs = ".htn sources or .htnb modules to link, or an HDDL domain and problem";

// One value each time that it is given, so that a FILE may follow.
void add_repeated(CLI::App& command, const std::string& flag, std::vector<std::string>& values, const std::string& type,
                  const std::string& help) {
  command.add_option(flag, values, help)->type_name(type)->allow_extra_args(false);
}

// CLI11 would read 010 as 8, and let -1 wrap round.
void add_count(CLI::App& command, const std::string& flag, std::uint64_t least, std::uint64_t most,
               const std::string& type, const std::string& help, const std::function<void(std::uint64_t)>& store) {
  const auto read = [=](const std::string& text) {
    store(data::read_count(data::Node::of({flag, text}), least, most));
  };
  command.add_option_function<std::string>(flag, read, help)->type_name(type);
}

void add_import_folders(CLI::App& command, std::vector<std::string>& folders) {
  add_repeated(command, "-I,--import-folder", folders, "DIR", "Also look for imports in this folder");
}

void add_inputs(CLI::App& command, project::Sources& inputs, const std::string& help = kAnyInputs) {
  command.add_option("FILE", inputs.files, help)->type_name("")->required();
  add_import_folders(command, inputs.import_folders);
}

void add_character(CLI::App& command, SetupOptions& setup) {
  command.add_option("--agent", setup.agent, "The agent, with its skills and preferences")->type_name("NAME");
  command.add_option("--loadout", setup.loadout, "More skills, and other weights")->type_name("F.yaml");
  add_repeated(command, "--state", setup.states, "F.yaml", "Objects and values; a later file overrides an earlier one");
}

void add_query(CLI::App& command, SetupOptions& setup, project::SearchOptions& search) {
  add_character(command, setup);
  add_repeated(command, "--set", setup.assignments, "NAME=VALUE", "One value, as in 'health(wolf)=3'");
  add_repeated(command, "--prefer", setup.preferences, "TEXT",
               "A preference, as in 'quiet weight 2: never(did(roar))'");
  add_repeated(command, "--require", setup.requirements, "TEXT", "A hard preference, as in 'alive: always(hp > 0)'");
  add_count(command, "--seed", 0, kAnyNumber, "N", "The seed for `shuffle` (default 0)",
            [&search](std::uint64_t seed) { search.seed = seed; });
  const auto read_time = [&search](const std::string& text) {
    const data::Node node = data::Node::of({"--time-limit", text});
    search.seconds = data::read_float(node);
    if (search.seconds <= 0) node.fail("the time limit must be more than 0 seconds");
  };
  command
      .add_option_function<std::string>("--time-limit", read_time,
                                        fmt::format("Stop after this long (default {}; none with --work-limit)",
                                                    project::SearchOptions::kDefaultSeconds))
      ->type_name("SECONDS");
  add_count(command, "--work-limit", 0, kAnyNumber, "N", "Stop after this much work, at the same place on any machine",
            [&search](std::uint64_t work) { search.work = work; });
  add_count(
      command, "--memory-limit", 1, kMostMegabytes, "MB",
      fmt::format("Stop when the search needs more memory (default {})", project::SearchOptions::kDefaultMegabytes),
      [&search](std::uint64_t megabytes) { search.megabytes = megabytes; });
}

class Program {
 public:
  explicit Program(Console& console) : console_(console) {
    app_.set_version_flag("--version", "dandori " DANDORI_VERSION, "Print the version and exit");
    app_.require_subcommand(0, 1);
    app_.get_formatter()->column_width(32);
    footers_[&app_] =
        "Example:\n  dandori plan domains/goblin.htn --task fight\n\n"
        "'dandori COMMAND --help' describes a command.\n"
        "Exit codes: 0 done, 1 no plan or a failed test, 2 bad input or usage, 3 a limit came before any plan.";
    add_check();
    add_compile();
    add_inspect();
    add_plan();
    add_explain();
    add_run();
    add_test();
    add_sample();
    add_fmt();
    add_lsp();
  }

  Exit run(std::vector<std::string> arguments) {
    if (arguments.empty()) {
      console_.say(help());
      return Exit::BadInput;
    }
    check_command(arguments.front());
    std::reverse(arguments.begin(), arguments.end());
    try {
      app_.parse(arguments);
    } catch (const CLI::CallForHelp&) {
      console_.write(help());
    } catch (const CLI::CallForVersion& version) {
      console_.print("{}\n", version.what());
    } catch (const CLI::ParseError& error) {
      fail_usage(error);
    }
    return exit_;
  }

 private:
  template <class Options>
  std::pair<CLI::App&, Options&> add_command(const std::string& name, const std::string& description,
                                             const std::string& examples, Exit (*command)(const Options&, Console&)) {
    auto options = std::make_shared<Options>();
    CLI::App& app = *app_.add_subcommand(name, description);
    footers_[&app] = "Examples:\n" + examples;
    app.callback([this, options, command] { exit_ = command(*options, console_); });
    return {app, *options};
  }

  void add_check() {
    auto [command, options] = add_command("check", "Report errors and warnings, and write nothing",
                                          "  dandori check domains/goblin.htn\n"
                                          "  dandori check domains/delivery.htn --state domains/delivery.yaml",
                                          run_check);
    add_inputs(command, options.inputs);
    add_character(command, options.setup);
  }

  void add_compile() {
    auto [command, options] = add_command("compile", "Compile sources to a .htnb module",
                                          "  dandori compile domains/goblin.htn -o goblin.htnb\n"
                                          "  dandori compile domains/combat/melee.htn --separate -o melee.htnb",
                                          run_compile);
    add_inputs(command, options.inputs);
    command.add_option("-o,--output", options.output, "The module to write")->type_name("OUT.htnb")->required();
    add_repeated(command, "--state", options.data.states, "F.yaml", "Bake in these objects and starting values");
    add_repeated(command, "--loadout", options.data.loadouts, "F.yaml", "Bake in this loadout, under its file's name");
    command.add_flag("--separate", options.separate, "Leave out what the files import");
    command.add_flag("--strip", options.strip, "Leave out source positions");
    command.add_option("--depfile", options.depfile, "Also write the files that were read, as a Make rule")
        ->type_name("OUT.d");
    CLI::Option* header =
        command.add_option("--header", options.header, "Also write the domain's names as C++")->type_name("OUT.hpp");
    command.add_option("--namespace", options.name_space, "The header's namespace (default: its file's name)")
        ->type_name("NAME")
        ->needs(header);
    command.add_flag("--embed", options.embed, "Put the module's bytes into the header")->needs(header);
  }

  void add_inspect() {
    auto [command, options] =
        add_command("inspect", "Show what modules import and export, or how a character is assembled",
                    "  dandori inspect domains/combat/melee.htn\n"
                    "  dandori inspect domains/combat/party.htn --agent Archer",
                    run_inspect);
    add_inputs(command, options.inputs);
    add_character(command, options.setup);
    command.add_flag("--dot", options.dot, "Print the task hierarchy for Graphviz");
  }

  void add_plan() {
    auto [command, options] =
        add_command("plan", "Find the best plan for a task",
                    "  dandori plan domains/goblin.htn --task fight\n"
                    "  dandori plan domains/goblin.htn --task fight --prefer 'hush: never(did(roar))' --json\n"
                    "  dandori plan domains/tavern.hddl domains/tavern-evening.hddl --ipc",
                    run_plan);
    add_inputs(command, options.inputs);
    command.add_option("--task", options.task, "The task, as in 'fight(wolf)'; an HDDL problem has its own")
        ->type_name("TASK");
    add_query(command, options.setup, options.search);
    command.add_flag("--first", options.search.first, "Stop at the first plan that meets every `require`");
    CLI::Option* json = command.add_flag("--json", options.json, "Print the result as JSON");
    command.add_flag("--ipc", options.ipc, "Print an HDDL problem's plan in the competition's format")->excludes(json);
  }

  void add_explain() {
    auto [command, options] =
        add_command("explain", "Say why a plan was chosen, why another was not, or why there is none",
                    "  dandori explain domains/morning.htn --task morning\n"
                    "  dandori explain domains/morning.htn --task morning --why-not make_toast --html morning.html\n"
                    "  dandori explain game.htnb --capture goblin.htnc",
                    run_explain);
    add_inputs(command, options.inputs, kOwnInputs);
    command.add_option("--task", options.task, "The task, as in 'fight(wolf)'")->type_name("TASK");
    CLI::Option* capture = command.add_option("--capture", options.capture, "Instead, a decision that a game recorded")
                               ->type_name("F.htnc");
    command
        .add_option("--why-not", options.why_not,
                    "A task or a method that the plan lacks, as in 'strike(_)', or an item that --query lacks")
        ->type_name("PATTERN");
    command.add_option("--query", options.query, "Instead of a task, a query, as in 'cover(foe)'")
        ->type_name("QUERY")
        ->excludes("--task");
    add_query(command, options.setup, options.search);
    command.add_flag("--first", options.search.first, "Explain the first plan that meets every `require`");
    command.add_flag("--json", options.json, "Print the result as JSON");
    command.add_option("--html", options.html, "Also write the result as one web page")->type_name("OUT.html");
    for (const char* recorded : {"--task", "--agent", "--loadout", "--state", "--seed", "--first"})
      capture->excludes(recorded);
  }

  void add_run() {
    auto [command, options] =
        add_command("run", "Let agents act in a scenario, and print what they do",
                    "  dandori run domains/villager.htn --scenario domains/village.yaml --ticks 120\n"
                    "  dandori run domains/combat/party.htn --agent Grunt --ticks 5 --json",
                    run_run);
    add_inputs(command, options.inputs, kOwnInputs);
    add_repeated(command, "--scenario", options.scenarios, "F.yaml",
                 "What stands in for the game; a later file adds to an earlier one");
    add_count(command, "--ticks", 0, simulate::kMostTicks, "N",
              fmt::format("How long to run (default {})", options.ticks),
              [&ticks = options.ticks](std::uint64_t count) { ticks = count; });
    add_query(command, options.setup, options.search);
    command.get_option("--seed")->description("The seed for `shuffle` and `random` (default 0)");
    command.get_option("--work-limit")->description("End each search after this much work (default: as in a game)");
    command.get_option("--memory-limit")
        ->description(fmt::format("For each search (default: as in a game), and for the run's record (default {})",
                                  project::SearchOptions::kDefaultMegabytes));
    add_repeated(command, "--only", options.only, "NAME", "Show only this one of the scenario's agents");
    command.add_flag("--scores", options.scores, "Also show the goals' scores whenever they change");
    command.add_flag("--profile", options.profile, "Also show where the work went: by kind, agent and line");
    CLI::Option* json = command.add_flag("--json", options.json, "Print one JSON object for each event");
    command.add_flag("--changes", options.changes, "With --json, also print what the scenario does")->needs(json);
    command.add_option("--html", options.html, "Also write the run as one web page")->type_name("OUT.html");
    CLI::Option* capture =
        command.add_option("--capture", options.capture, "Also record the last plan that was made, for `explain`")
            ->type_name("OUT.htnc");
    add_count(command, "--at", 0, simulate::kMostTicks, "TICK", "With --capture, the last one up to this tick",
              [&at = options.capture_at](std::uint64_t tick) { at = tick; });
    command.get_option("--at")->needs(capture);
  }

  void add_test() {
    auto [command, options] = add_command("test", "Check plans and runs against what suites expect",
                                          "  dandori test domains/goblin.test.yaml\n"
                                          "  dandori test domains --filter archer",
                                          run_test);
    command.add_option("SUITE", options.suites, "Suite files, or folders that hold *.test.yaml")
        ->type_name("")
        ->required();
    add_import_folders(command, options.import_folders);
    command.add_option("--filter", options.filter, "Run only the tests that have this in their name")
        ->type_name("TEXT");
    command.add_option("--junit", options.junit, "Also write a JUnit report")->type_name("OUT.xml");
  }

  void add_sample() {
    auto [command, options] =
        add_command("sample", "Measure the clips of glTF models, for a domain's tables",
                    "  dandori sample domains/rigs/troll.gltf\n"
                    "  dandori sample domains/rigs/goblin.gltf domains/rigs/elf.gltf -o clips.yaml",
                    run_sample);
    command.add_option("MODEL", options.models, ".gltf or .glb files")->type_name("")->required();
    command.add_option("--rig", options.rig, "The rig's name (default: the clip file's, or the model's)")
        ->type_name("NAME");
    command.add_option("--root", options.root, "The bone that carries the motion (default: found in the model)")
        ->type_name("BONE");
    command.add_option("--clips", options.clips, "The clip file (default: NAME.clips.yaml beside each model)")
        ->type_name("F.yaml");
    CLI::Option* output =
        command.add_option("-o,--output", options.output, "The state file to write")->type_name("OUT.yaml");
    command.add_option("--depfile", options.depfile, "Also write the files that were read, as a Make rule")
        ->type_name("OUT.d")
        ->needs(output);
    command.add_flag("--json", options.json, "Print the clips as JSON");
  }

  void add_fmt() {
    auto [command, options] = add_command("fmt", "Rewrite sources in the canonical layout",
                                          "  dandori fmt domains/goblin.htn\n"
                                          "  dandori fmt --check domains",
                                          run_fmt);
    command.add_option("FILE", options.files, ".htn sources, or folders that hold them")->type_name("")->required();
    command.add_flag("--check", options.check,
                     "Change nothing; list the files that would change, and then exit with 1");
  }

  void add_lsp() {
    auto [command, options] = add_command("lsp", "Serve an editor, over standard input and output",
                                          "  dandori lsp\n"
                                          "  dandori lsp -I shared/skills",
                                          run_lsp);
    add_import_folders(command, options.import_folders);
    command.add_flag("--stdio")->description("Has no effect; some editors always pass it");
  }

  // Later releases of CLI11 reflow a footer, which would break its examples.
  std::string help() const {
    const std::vector<CLI::App*> given = app_.get_subcommands();
    std::string text = app_.help();
    text.erase(text.find_last_not_of('\n') + 1);
    return fmt::format("{}\n\n{}\n", text, footers_.at(given.empty() ? &app_ : given.front()));
  }

  void check_command(const std::string& word) {
    std::vector<std::string_view> names;
    for (const CLI::App* command : app_.get_subcommands({})) names.emplace_back(command->get_name());
    if (word.starts_with('-') || std::ranges::find(names, word) != names.end()) return;
    fail(fmt::format("there is no command {}{}", quoted(word), suggestion(word, names)));
  }

  // An unknown flag is named first: it is often why a required one is missing.
  [[noreturn]] void fail_usage(const CLI::ParseError& error) {
    const std::vector<CLI::App*> given = app_.get_subcommands();
    const CLI::App& command = given.empty() ? app_ : *given.front();
    std::string message = error.what();
    if (const std::vector<std::string> extras = command.remaining(); !extras.empty() && extras[0].starts_with('-')) {
      std::vector<std::string> flags;
      for (const CLI::Option* option : command.get_options()) flags.push_back(option->get_name());
      const std::string flag = extras[0].substr(0, extras[0].find('='));
      const std::vector<std::string_view> candidates(flags.begin(), flags.end());
      message = fmt::format("there is no option {}{}", quoted(flag), did_you_mean(flag, candidates));
    }
    const std::string help = given.empty() ? "dandori --help" : fmt::format("dandori {} --help", command.get_name());
    throw BadInput(
        {message_of(Severity::Error, message), message_of(Severity::Note, fmt::format("'{}' shows the usage", help))});
  }

  Console& console_;
  CLI::App app_{"Dandori, a preference-optimal HTN planner for games", "dandori"};
  std::map<const CLI::App*, std::string> footers_;
  Exit exit_ = Exit::Done;
};

}  // namespace

Exit run_program(std::vector<std::string> arguments, Console& console) {
  const Expected<Exit> exit = guarded([&] {
    const Exit result = Program(console).run(std::move(arguments));
    console.flush();
    return result;
  });
  if (exit) return *exit;
  console.report(exit.failure().diagnostics());
  return Exit::BadInput;
}

}  // namespace dandori::cli
