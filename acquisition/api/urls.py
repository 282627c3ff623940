from acquisition.api import corpus_urls, run_urls

urlpatterns = [*corpus_urls.urlpatterns, *run_urls.urlpatterns]
