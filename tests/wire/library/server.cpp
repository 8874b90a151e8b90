// server.cpp - each part of tenon.hpp, for test_cpp.py.
#include <new>
#include <tenon/tenon.hpp>

static tenon::tool survey() {
    tenon::tool tool("survey", TENON_READS, "Repeats what it was told about a place.");
    auto location = tool.required("location", TENON_KIND_STRUCT, "Where");
    location.required("city", TENON_KIND_STRING, "The city").range(1, 10);
    location.optional("height", TENON_KIND_NUMBER, "In metres");
    tool.defaulted("unit", TENON_KIND_ENUM, "m", "The unit").value("m").value("ft");
    tool.defaulted("scale", TENON_KIND_NUMBER, 0.5, "A factor");
    tool.defaulted("extra", TENON_KIND_OBJECT, json_object(), "The rest");
    tool.optional("days", TENON_KIND_MAP, "By name").of(TENON_KIND_STRING).format("date");
    tool.handler([](const tenon::args &args) {
        double height = args.at("location").find<double>("height").value_or(2);
        std::string text = args.get<std::string>("location.city") + " " +
                           std::to_string(static_cast<int>(height * args.get<double>("scale"))) +
                           args.get<std::string>("unit") + " " +
                           std::to_string(json_object_size(args.get<json_t *>("extra")));
        for (const tenon::args &day : args.items("days"))
            text += std::string(" ") + day.key() + "=" + day.get<std::string>();
        return text;
    });
    return tool;
}

static tenon::tool count() {
    tenon_tool settings{};
    settings.additive = true;
    tenon::tool tool("count", TENON_WRITES, "Counts the calls that succeed.", &settings);
    tool.optional("mishap", TENON_KIND_STRING, "What goes wrong first");
    tool.handler([total = std::make_unique<int>(0)](const tenon::args &args) mutable {
        auto mishap = args.find<std::string_view>("mishap");
        if (mishap == "exception")
            throw std::out_of_range("100%s out of range");
        if (mishap == "refusal")
            throw tenon::refusal("try another");
        if (mishap == "memory")
            throw std::bad_alloc();
        if (mishap == "number")
            throw 7;
        if (mishap == "path")
            args.get<bool>("mishap");
        return tenon_text(args.call(), "%d", ++*total);
    });
    return tool;
}

int main(int argc, char **argv) {
    tenon::toolset fixed("fixed", "Tools made before the start");
    fixed.add(survey());
    fixed.add(count());
    try {
        fixed.add(tenon::tool("idle", TENON_READS, "Has no handler."));
        return 3;
    } catch (const std::invalid_argument &) {
        tenon::tool abandoned = count();
    }

    tenon::toolset opened("opened", "A tool made at the start");
    opened.option(TENON_OPTIONAL, "unused", "TEXT", "Comes first");
    opened.option(TENON_OPTIONAL, "tool_name", "NAME", "What to call it");
    opened.on_open([](tenon::setup &setup) {
        const char *name = setup.option("tool_name");
        if (name && !*name)
            throw std::runtime_error("the name is empty");
        tenon_tool settings{};
        settings.run = TENON_ISOLATED;
        tenon::tool tool(name ? name : "greet", TENON_READS, "Says hello.", &settings);
        tool.handler([](const tenon::args &) { return "hello"; });
        setup.add(std::move(tool));
    });
    return tenon::serve("cpp", "1", {fixed, opened}, argc, argv);
}
