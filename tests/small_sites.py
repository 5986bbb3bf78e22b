"""Publishing a few files, without building a site. Tests also run this module's text in other processes."""

from site_builder.site.publish import publishing


def publish(files, out, project):
    with publishing(out, project) as stage:
        for name, content in files.items():
            stage.write(name, [content])
