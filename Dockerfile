FROM python:3.11-slim
ENV PHRASEWRIGHT_DATA=/data PYTHONUNBUFFERED=1 PIP_NO_CACHE_DIR=1
WORKDIR /source
COPY requirements.txt .
RUN pip install -r requirements.txt
COPY . .
RUN pip install --no-deps . \
    && useradd --system --create-home phrasewright \
    && install -d -o phrasewright /data
USER phrasewright
WORKDIR /data
VOLUME /data
EXPOSE 8000
ENTRYPOINT ["phrasewright"]
CMD ["serve", "--host", "0.0.0.0"]
